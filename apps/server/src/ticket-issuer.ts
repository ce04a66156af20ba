/**
 * Makes and checks all that a player shows, from the signing key alone, so that any server can.
 *
 * A player holds a ticket for every proxy at once and shows one to a proxy that it only measures or keeps in reserve,
 * so a ticket cannot prove where the player chose to play. A turn does: `NUMBER.ADDRESS.MAC`, of which a player gets a
 * rising series and gives away one in each join. No proxy can make a turn later than the one it was shown, or change the
 * address that the world gave it to. A turn is good for one run of the `world`, since the next does not know which have
 * been used.
 */
import {
  createHash,
  createHmac,
  createPrivateKey,
  createPublicKey,
  type KeyObject,
  timingSafeEqual,
} from "node:crypto";
import { readTicket, signTicket, TURN_MARK } from "@nearfield/control";

export const TICKET_LIFE_S = 900;
const TURNS = 16;
const TURN_SHAPE = /^((\d{1,15})\.([\w.:]{0,43}))\.([\w-]{22})$/;

export interface Turn {
  readonly number: number;
  /** Where the world saw the player ask for it. Empty for the world's own bots. */
  readonly address: string;
}

export interface TurnRequest {
  readonly address?: string | undefined;
  readonly after?: string | undefined;
  readonly lastShown?: number | undefined;
}

/** One way, so that a proxy, which sees the key, cannot ask for the player's tickets. */
export function keyOf(secret: string): string {
  return createHash("sha256").update(`player ${secret}`).digest("base64url");
}

export class TicketIssuer {
  /** For proxies. */
  readonly publicKey: string;
  readonly #signing: KeyObject;
  readonly #verifying: KeyObject;
  readonly #turnSecret: Buffer;
  #nextTurn = 0;

  constructor(jwk: { kty: string; crv: string; x: string; d: string }) {
    this.publicKey = jwk.x;
    this.#signing = createPrivateKey({ format: "jwk", key: jwk });
    this.#verifying = createPublicKey(this.#signing);
    this.#turnSecret = createHmac("sha256", jwk.d).update("turns").digest();
  }

  ticket(key: string, proxy: number, nowMs: number): string {
    return signTicket({ proxy, key, expiresS: Math.floor(nowMs / 1000) + TICKET_LIFE_S }, this.#signing);
  }

  /** Expiry is left to the proxy. */
  isFor(proxy: number, ticket: string): boolean {
    return readTicket(ticket, this.#verifying)?.proxy === proxy;
  }

  /**
   * Whatever the clock does, they are later than all that this process has given, than `after` if that is one of this
   * key's, and than the whole series that `lastShown` came from.
   */
  turns(
    world: string,
    key: string,
    nowMs: number,
    { address = "", after = "", lastShown = 0 }: TurnRequest = {},
  ): string[] {
    const first = Math.max(
      nowMs * TURNS,
      this.#nextTurn,
      (this.#read(world, key, after)?.number ?? 0) + 1,
      lastShown + TURNS,
    );
    this.#nextTurn = first + TURNS;
    return Array.from({ length: TURNS }, (_, place) => {
      const claim = `${first + place}.${address}`;
      return `${claim}.${this.#mac(key, `${claim} ${world}`)}`;
    });
  }

  /**
   * A join's turn, if its ticket and turn are for this key and this proxy. Expiry counts only when a
   * player connects, since a proxy repeats its players' joins whenever it reconnects, however long they have played.
   */
  turnOf(world: string, shown: string, key: string, proxy: number): Turn | undefined {
    const [ticketText = "", turnText = "", ...rest] = shown.split(TURN_MARK);
    const turn = rest.length === 0 ? this.#read(world, key, turnText) : undefined;
    const ticket = turn && readTicket(ticketText, this.#verifying);
    return ticket?.key === key && ticket.proxy === proxy ? turn : undefined;
  }

  /** Lets two servers compare join codes through Redis, where a plain hash of one could be guessed. */
  seal(joinCode: string | undefined): string {
    return this.#mac(joinCode ?? "", "code");
  }

  #read(world: string, key: string, turn: string): Turn | undefined {
    const [, claim, number, address = "", mac = ""] = TURN_SHAPE.exec(turn) ?? [];
    return claim && timingSafeEqual(Buffer.from(mac), Buffer.from(this.#mac(key, `${claim} ${world}`)))
      ? { number: Number(number), address }
      : undefined;
  }

  #mac(key: string, claim: string): string {
    return createHmac("sha256", this.#turnSecret).update(`${claim} ${key}`).digest().toString("base64url", 0, 16);
  }
}
