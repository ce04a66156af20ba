/** A player's side of tickets. It runs in a browser as it does in Node. */
import type { Credentials } from "@nearfield/client-core";
import {
  fetchTickets,
  type TicketedProxy,
  type TicketRequest,
  TicketsRefused,
  TURN_MARK,
} from "@nearfield/control/ticket-request";

/** A third of a ticket's life, so that the world's origin can be away for ten minutes. Each costs a TLS handshake. */
const RENEW_MS = 300_000;
const RETRY_MS = 1000;

export interface TicketCacheOptions extends Omit<TicketRequest, "after"> {
  readonly worldUrl: string;
  /** The run of the world that the player's core belongs to. Left out, the first that answers. */
  readonly world?: string | undefined;
  onRenewed(proxies: readonly TicketedProxy[]): void;
  /** It will ask again. */
  onFailure(error: Error): void;
  /** It has closed. "outdated" means that the world has begun another run, which the player's core cannot follow. */
  onEnd(reason: TicketsRefused["reason"] | "outdated"): void;
}

/** Keeps a fresh ticket for every proxy, so that changing proxy asks nothing of the world. */
export class TicketCache {
  readonly #options: TicketCacheOptions;
  #world: string | undefined;
  #key = "";
  #proxies: readonly TicketedProxy[] = [];
  #turns: string[] = [];
  #askedMs = 0;
  /** None while a request is out. */
  #timer: ReturnType<typeof setTimeout> | undefined;
  #closed = false;

  constructor(options: TicketCacheOptions) {
    this.#options = options;
    this.#world = options.world;
    void this.#renew();
  }

  proxy(id: number): TicketedProxy | undefined {
    return this.#proxies.find((proxy) => proxy.id === id);
  }

  /** For one join. The last turn serves until there are new ones. */
  spend({ ticket }: TicketedProxy): Credentials {
    const turn = this.#turns.length > 1 ? this.#turns.shift() : this.#turns[0];
    return { key: this.#key, ticket: `${ticket}${TURN_MARK}${turn}` };
  }

  /** Renews now, or a second after it last asked. */
  hurry(): void {
    if (this.#timer !== undefined) this.#renewAfter(RETRY_MS);
  }

  close(): void {
    this.#closed = true;
    clearTimeout(this.#timer);
  }

  #renewAfter(gapMs: number): void {
    clearTimeout(this.#timer);
    if (!this.#closed)
      this.#timer = setTimeout(() => this.#renew(), Math.max(0, this.#askedMs + gapMs - performance.now()));
  }

  async #renew(): Promise<void> {
    const { worldUrl, secret, code, onRenewed, onFailure } = this.#options;
    this.#timer = undefined;
    this.#askedMs = performance.now();
    const answer = await fetchTickets(worldUrl, { secret, code, after: this.#turns.at(-1) }).catch(
      (error: Error) => error,
    );
    if (this.#closed) return;
    if (answer instanceof TicketsRefused) return this.#end(answer.reason);
    if (answer instanceof Error) {
      this.#renewAfter(RETRY_MS);
      return onFailure(answer);
    }
    // Players who joined together, as after a restart, would otherwise renew together for ever.
    const gapMs = this.#key === "" ? Math.random() * RENEW_MS : RENEW_MS;
    this.#world ??= answer.world;
    if (answer.world !== this.#world) return this.#end("outdated");
    this.#key = answer.key;
    this.#turns = [...answer.turns];
    // A match room that has just been taken over lists nobody yet, though the proxies play on.
    if (answer.proxies.length > 0) this.#proxies = answer.proxies;
    this.#renewAfter(answer.proxies.length > 0 ? gapMs : RETRY_MS);
    onRenewed(this.#proxies);
  }

  #end(reason: TicketsRefused["reason"] | "outdated"): void {
    this.close();
    this.#options.onEnd(reason);
  }
}
