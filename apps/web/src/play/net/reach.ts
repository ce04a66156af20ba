/** By which URL the page can call a proxy, its own or the world's relay, and how far away that proxy is. */
import { type ProxyEntry, rankProxies } from "./directory.ts";

const PING_TIMEOUT_MS = 2000;
const PROBE_TIMEOUT_MS = 1500;

export interface Choice {
  readonly proxy: ProxyEntry;
  /** `/ping`, `/rtc` and `/ws` are under it. */
  readonly url: string;
}

interface Reach extends Choice {
  readonly relayed: boolean;
  readonly pingMs: number;
}

/** A browser lets an https page call no plain http address. */
function directUrlOf({ url }: ProxyEntry): string | undefined {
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
async function reach(proxy: ProxyEntry): Promise<Reach> {
  const relay = async (): Promise<Reach> => {
    const url = `${location.origin}/relay/${proxy.id}`;
    return { proxy, url, relayed: true, pingMs: await ping(url) };
  };
  const url = directUrlOf(proxy);
  return url === undefined ? relay() : ping(url).then((pingMs) => ({ proxy, url, relayed: false, pingMs }), relay);
}

/**
 * The round trip by UDP, from a short WebRTC connection. A relayed ping goes round by the world, which is the way
 * that a WebSocket would take and not the way that WebRTC does.
 */
async function probe(url: string): Promise<number> {
  const signal = AbortSignal.timeout(PROBE_TIMEOUT_MS);
  const peer = new RTCPeerConnection({ iceServers: [] });
  try {
    const channel = peer.createDataChannel("probe", { negotiated: true, id: 0, ordered: false, maxRetransmits: 0 });
    const settled = new Promise((resolve) => {
      channel.onopen = resolve;
      signal.onabort = resolve;
    });
    await peer.setLocalDescription();
    const body = JSON.stringify({ sdp: peer.localDescription?.sdp });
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

/** Nothing if none answers. */
export async function nearestOf(proxies: readonly ProxyEntry[]): Promise<Choice | undefined> {
  const reached = new Map<ProxyEntry, Reach>();
  const measure = async (proxy: ProxyEntry): Promise<number> => {
    const way = await reach(proxy);
    reached.set(proxy, way);
    return way.relayed && proxies.length > 1 ? probe(way.url).catch(() => way.pingMs) : way.pingMs;
  };
  // A relayed proxy may be the nearest and still answer last, since its signalling goes round by the world.
  const anyRelayed = proxies.some((proxy) => directUrlOf(proxy) === undefined);
  const [nearest] = await rankProxies(proxies, measure, anyRelayed ? PROBE_TIMEOUT_MS : undefined);
  return nearest && reached.get(nearest);
}
