import type { ListedProxy } from "@nearfield/driver/world-listing";
import { rankProxies } from "./directory.ts";
import { directUrlOf, pingByUdp, reach, relayUrlOf, UDP_PING_TIMEOUT_MS } from "./reach.ts";

/** A proxy that comes back at another URL is measured anew. */
function identityOf({ id, url }: ListedProxy): string {
  return `${id} ${url}`;
}

/** What the page has found out about the proxies. It is kept, so that a failover need measure nothing. */
export class Survey {
  readonly #ticketFor: (proxy: number) => Promise<string | undefined>;
  /** The URL that answered, by `identityOf`. Nothing for a proxy that has been called and has not answered. */
  readonly #urls = new Map<string, string | undefined>();
  #nearest: readonly number[] | undefined;
  #measuring: Promise<void> | undefined;

  constructor(ticketFor: (proxy: number) => Promise<string | undefined>) {
    this.#ticketFor = ticketFor;
  }

  knows(proxy: ListedProxy): boolean {
    return this.#urls.has(identityOf(proxy));
  }

  urlOf(proxy: ListedProxy): string {
    return this.#urls.get(identityOf(proxy)) ?? directUrlOf(proxy) ?? relayUrlOf(proxy);
  }

  /** Nearest first, and then those that were slow or silent. Nothing before the first measurement has ended. */
  rank(proxies: readonly ListedProxy[]): number[] | undefined {
    if (!this.#nearest?.length) return this.#nearest && [];
    const ids = proxies.map(({ id }) => id);
    return [...new Set([...this.#nearest.filter((id) => ids.includes(id)), ...ids])];
  }

  /** While one measurement is under way, no other begins. */
  measure(proxies: readonly ListedProxy[]): Promise<void> {
    this.#measuring ??= this.#measure(proxies).finally(() => {
      this.#measuring = undefined;
    });
    return this.#measuring;
  }

  async #measure(proxies: readonly ListedProxy[]): Promise<void> {
    const measure = async (proxy: ListedProxy): Promise<number> => {
      if (!this.knows(proxy)) this.#urls.set(identityOf(proxy), undefined);
      const { url, relayed, pingMs } = await reach(proxy);
      this.#urls.set(identityOf(proxy), url);
      const ticket = relayed && proxies.length > 1 && (await this.#ticketFor(proxy.id));
      return ticket ? pingByUdp({ url, ticket }).catch(() => pingMs) : pingMs;
    };
    // A relayed proxy may be the nearest and still answer last, since its signalling goes round by the world.
    const anyRelayed = proxies.some((proxy) => directUrlOf(proxy) === undefined);
    const answered = await rankProxies(proxies, measure, anyRelayed ? UDP_PING_TIMEOUT_MS : undefined);
    // With the network down nobody answers, and the old order is still the best guess.
    if (answered.length > 0 || !this.#nearest) this.#nearest = answered.map(({ id }) => id);
  }
}
