/** By which URL the page can call a proxy, its own or the world's relay, and how far away that proxy is. */
import type { Door } from "@nearfield/driver/wallet";
import { type ListedProxy, relayPathOf } from "@nearfield/driver/world-listing";
import { rankProxies } from "./directory.ts";

const PING_TIMEOUT_MS = 2000;
const PROBE_TIMEOUT_MS = 1500;

interface Reach {
  /** `/ping`, `/rtc` and `/ws` are under it. */
  readonly url: string;
  readonly relayed: boolean;
  readonly pingMs: number;
}

/** A proxy that comes back at another URL is measured anew. */
function identityOf({ id, url }: ListedProxy): string {
  return `${id} ${url}`;
}

function relayUrlOf({ id }: ListedProxy): string {
  return location.origin + relayPathOf(id);
}

/** A browser lets an https page call no plain http address. */
function directUrlOf({ url }: ListedProxy): string | undefined {
  return location.protocol === "https:" && !url?.startsWith("https:") ? undefined : url;
}

/** The better of two round trips, since the first also pays for the connection. */
async function ping(url: string): Promise<number> {
  const signal = AbortSignal.timeout(PING_TIMEOUT_MS);
  let bestMs = Number.POSITIVE_INFINITY;
  for (let trip = 0; trip < 2; trip++) {
    const startMs = performance.now();
    const response = await fetch(`${url}/ping`, { cache: "no-store", signal });
    if (!response.ok) throw new Error(`${url} answered ${response.status}.`);
    bestMs = Math.min(bestMs, performance.now() - startMs);
  }
  return bestMs;
}

/** Rejects if the proxy answers by neither way. */
async function reach(proxy: ListedProxy): Promise<Reach> {
  const relay = async (): Promise<Reach> => {
    const url = relayUrlOf(proxy);
    return { url, relayed: true, pingMs: await ping(url) };
  };
  const url = directUrlOf(proxy);
  return url === undefined ? relay() : ping(url).then((pingMs) => ({ url, relayed: false, pingMs }), relay);
}

/**
 * The round trip by UDP, from a short WebRTC connection. A relayed ping goes round by the world, which is the way
 * that a WebSocket would take and not the way that WebRTC does.
 */
async function probe({ url, ticket }: Door): Promise<number> {
  const signal = AbortSignal.timeout(PROBE_TIMEOUT_MS);
  const peer = new RTCPeerConnection({ iceServers: [] });
  try {
    const channel = peer.createDataChannel("probe", { negotiated: true, id: 0, ordered: false, maxRetransmits: 0 });
    const settled = new Promise((resolve) => {
      channel.onopen = resolve;
      signal.onabort = resolve;
    });
    await peer.setLocalDescription();
    const body = JSON.stringify({ sdp: peer.localDescription?.sdp, ticket });
    const response = await fetch(`${url}/rtc`, { method: "POST", body, signal });
    if (!response.ok) throw new Error(`${url} answered ${response.status}.`);
    await peer.setRemoteDescription({ type: "answer", sdp: (await response.json()).sdp });
    await settled;
    const tripsMs: number[] = [];
    (await peer.getStats()).forEach(({ type, responsesReceived, totalRoundTripTime }) => {
      if (type === "candidate-pair" && responsesReceived > 0 && totalRoundTripTime >= 0) {
        tripsMs.push((1000 * totalRoundTripTime) / responsesReceived);
      }
    });
    if (tripsMs.length === 0) throw new Error("Nothing came back by UDP.");
    return Math.min(...tripsMs);
  } finally {
    peer.close();
  }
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
      return ticket ? probe({ url, ticket }).catch(() => pingMs) : pingMs;
    };
    // A relayed proxy may be the nearest and still answer last, since its signalling goes round by the world.
    const anyRelayed = proxies.some((proxy) => directUrlOf(proxy) === undefined);
    const answered = await rankProxies(proxies, measure, anyRelayed ? PROBE_TIMEOUT_MS : undefined);
    // With the network down nobody answers, and the old order is still the best guess.
    if (answered.length > 0 || !this.#nearest) this.#nearest = answered.map(({ id }) => id);
  }
}
