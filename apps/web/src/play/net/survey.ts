import type { TicketedProxy } from "@nearfield/control/ticket-request";
import type { ListedProxy, ProxyDistances } from "@nearfield/control/world-listing";
import { hashInts } from "@nearfield/world";
import { byLikelyPing } from "./guess.ts";
import { directUrlOf, ping, pingByUdp, reach, relayUrlOf, UDP_PING_TIMEOUT_MS } from "./reach.ts";

/** The most proxies that are measured. The operator of each learns the player's address. */
const SHORTLIST = 3;
/** How long after the first answer the others may take. Any later, and they are not the nearest. */
const STRAGGLER_MS = 120;
/** Two requests, after the handshakes of TCP and TLS. */
const TRIPS_PER_PING = 4;

function sleep(delayMs: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, delayMs));
}

/** A proxy that comes back at another URL is measured anew. */
function identityOf({ id, url }: ListedProxy): string {
  return `${id} ${url}`;
}

/** What the page has found out about the proxies. It is kept, so that a failover need measure nothing. */
export class Survey {
  readonly #distances: readonly ProxyDistances[];
  readonly #seed: number;
  /** The URL that answered, by `identityOf`. Nothing for a proxy that has been measured and has not answered. */
  readonly #urls = new Map<string, string | undefined>();
  /** By id, for those that were chosen to be measured. */
  readonly #shortlist = new Set<number>();
  readonly #pingsMs = new Map<number, number>();
  readonly #silent = new Set<number>();
  #worldPing: Promise<unknown> | undefined;
  #worldMs: number | undefined;
  #measured = false;
  #measuring: Promise<void> | undefined;

  /** The `secret` breaks ties, so that a reload calls the same proxies. */
  constructor(distances: readonly ProxyDistances[], secret: string) {
    this.#distances = distances;
    this.#seed = hashInts(...Array.from(secret, (character) => character.charCodeAt(0)));
  }

  /** Measures the way to the world, once, if there are too many proxies to measure all. It needs no ticket. */
  async prepare(proxies: readonly ListedProxy[]): Promise<void> {
    if (proxies.length <= SHORTLIST) return;
    this.#worldPing ??= ping(location.origin).then(
      (pingMs) => (this.#worldMs = pingMs),
      () => undefined,
    );
    await this.#worldPing;
  }

  urlOf(proxy: ListedProxy): string {
    return this.#urls.get(identityOf(proxy)) ?? directUrlOf(proxy) ?? relayUrlOf(proxy);
  }

  /** A call has failed, so the next may need the proxy's other URL. */
  recheck(proxy: ListedProxy): void {
    this.#reach(proxy).catch(() => undefined);
  }

  /**
   * Those that answered, nearest first; the slow; the unmeasured, likeliest first; the silent; and those that bar this
   * player. Nothing before the first measurement has ended.
   */
  rank(proxies: readonly TicketedProxy[]): number[] | undefined {
    if (!this.#measured) return undefined;
    const tierOf = ({ id, barred }: TicketedProxy): number => {
      if (barred) return 4;
      if (this.#silent.has(id)) return 3;
      if (this.#pingsMs.has(id)) return 0;
      return this.#shortlist.has(id) ? 1 : 2;
    };
    const pingOf = ({ id }: TicketedProxy): number => this.#pingsMs.get(id) ?? 0;
    return this.#likeliest(proxies)
      .sort((a, b) => tierOf(a) - tierOf(b) || pingOf(a) - pingOf(b))
      .map(({ id }) => id);
  }

  /** Fills the shortlist, and measures those on it that are new. While one measurement is under way, no other begins. */
  measure(proxies: readonly TicketedProxy[]): Promise<void> {
    this.#measuring ??= this.#measure(proxies).finally(() => {
      this.#measuring = undefined;
    });
    return this.#measuring;
  }

  #likeliest(proxies: readonly TicketedProxy[]): TicketedProxy[] {
    return byLikelyPing(proxies, this.#distances, { worldMs: this.#worldMs, pingsMs: this.#pingsMs }, this.#seed);
  }

  async #measure(proxies: readonly TicketedProxy[]): Promise<void> {
    const open = proxies.filter(({ busy, barred }) => !busy && !barred);
    const isChosen = ({ id }: ListedProxy): boolean => this.#shortlist.has(id);
    await this.prepare(open);
    // Where there is a choice, the last place waits for what the others' pings show.
    for (const places of open.length > SHORTLIST ? [SHORTLIST - 1, SHORTLIST] : [SHORTLIST]) {
      const vacancies = Math.max(0, places - proxies.filter(isChosen).length);
      const others = this.#likeliest(open.filter((proxy) => !isChosen(proxy)));
      for (const { id } of others.slice(0, vacancies)) this.#shortlist.add(id);
      const unknown = open.filter((proxy) => isChosen(proxy) && !this.#urls.has(identityOf(proxy)));
      await this.#race(unknown, open.length > 1);
    }
    this.#measured = true;
  }

  /** Resolves once none of them can still turn out to be the nearest. */
  async #race(proxies: readonly TicketedProxy[], hasRivals: boolean): Promise<void> {
    const pings = proxies.map((proxy) => this.#ping(proxy, hasRivals));
    const beaten = this.#pingsMs.size > 0 ? [sleep(TRIPS_PER_PING * Math.min(...this.#pingsMs.values()))] : [];
    // A relayed proxy may be the nearest and still answer last, since its signalling goes round by the world.
    const stragglerMs = proxies.some((proxy) => directUrlOf(proxy) === undefined) ? UDP_PING_TIMEOUT_MS : STRAGGLER_MS;
    const stragglers = Promise.any([...pings, ...beaten]).then(() => sleep(stragglerMs));
    await Promise.race([Promise.allSettled(pings), stragglers.catch(() => undefined)]);
  }

  async #ping(proxy: TicketedProxy, hasRivals: boolean): Promise<void> {
    this.#urls.set(identityOf(proxy), undefined);
    const { url, relayed, pingMs } = await this.#reach(proxy).catch((error) => {
      this.#silent.add(proxy.id);
      throw error;
    });
    const bestMs = relayed && hasRivals ? await pingByUdp({ url, ticket: proxy.ticket }).catch(() => pingMs) : pingMs;
    this.#pingsMs.set(proxy.id, bestMs);
  }

  async #reach(proxy: ListedProxy): ReturnType<typeof reach> {
    const reached = await reach(proxy);
    this.#urls.set(identityOf(proxy), reached.url);
    this.#silent.delete(proxy.id);
    return reached;
  }
}
