/**
 * Makes and checks all that a player shows, from the signing key alone, so that any server can.
 *
 * A player holds a ticket for every proxy at once and shows one to a proxy that it only measures or keeps in reserve,
 * so a ticket cannot prove where the player chose to play. A turn does: `NUMBER.MAC`, of which a player gets a rising
 * series and gives away one in each join. No proxy can make a turn later than the one it was shown. A turn is good
 * for one run of the `world`, since the next does not know which have been used.
 */
import {
  createHash,
  createHmac,
  createPrivateKey,
  createPublicKey,
  type KeyObject,
  timingSafeEqual,
} from "node:crypto";
import { readTicket, signTicket, TURN_MARK } from "@nearfield/driver";

export const TICKET_LIFE_S = 900;
const TURNS = 16;
const TURN_SHAPE = /^(\d{1,15})\.([\w-]{22})$/;

/** One way, so that a proxy, which sees the key, cannot ask for the player's tickets. */
export function keyOf(secret: string): string {
  return createHash("sha256").update(`player ${secret}`).digest("base64url");
}

export class TicketPress {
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
  turns(world: string, key: string, nowMs: number, after = "", lastShown = 0): string[] {
    const first = Math.max(
      nowMs * TURNS,
      this.#nextTurn,
      (this.#numberOf(world, key, after) ?? 0) + 1,
      lastShown + TURNS,
    );
    this.#nextTurn = first + TURNS;
    return Array.from(
      { length: TURNS },
      (_, place) => `${first + place}.${this.#mac(key, `${first + place} ${world}`)}`,
    );
  }

  /**
   * The number of a join's turn, if its ticket and turn are for this key and this proxy. Expiry is for the proxy's
   * door alone, since a proxy repeats its players' joins whenever it reconnects, however long they have played.
   */
  turnOf(world: string, shown: string, key: string, proxy: number): number | undefined {
    const [ticketText = "", turn = "", ...rest] = shown.split(TURN_MARK);
    const number = rest.length === 0 ? this.#numberOf(world, key, turn) : undefined;
    const ticket = number === undefined ? undefined : readTicket(ticketText, this.#verifying);
    return ticket?.key === key && ticket.proxy === proxy ? number : undefined;
  }

  /** Lets two servers compare join codes through Redis, where a plain hash of one could be guessed. */
  seal(joinCode: string | undefined): string {
    return this.#mac(joinCode ?? "", "code");
  }

  #numberOf(world: string, key: string, turn: string): number | undefined {
    const [, number, mac = ""] = TURN_SHAPE.exec(turn) ?? [];
    return number && timingSafeEqual(Buffer.from(mac), Buffer.from(this.#mac(key, `${number} ${world}`)))
      ? Number(number)
      : undefined;
  }

  #mac(key: string, claim: string): string {
    return createHmac("sha256", this.#turnSecret).update(`${claim} ${key}`).digest().toString("base64url", 0, 16);
  }
}
