/** By which URL the page can call a proxy, its own or the world's relay, and how far away that proxy is. */
import type { ProxyEndpoint } from "@nearfield/control/ticket-request";
import { type ListedProxy, relayPathOf } from "@nearfield/control/world-listing";
import { answerTo, CHANNEL_CONFIG, PEER_CONFIG } from "./signalling.ts";

/** For each request. The first takes three round trips, with those of TCP and TLS. */
const PING_TIMEOUT_MS = 6000;
/** After a first request this slow, a second would keep the player waiting and change no ranking. */
const SLOW_PING_MS = 1000;
/** How long a proxy's own URL has to itself. A firewall may drop the call in silence. */
const RELAY_AFTER_MS = 2000;
export const UDP_PING_TIMEOUT_MS = 1500;

interface Reach {
  /** `/ping`, `/rtc` and `/ws` are under it. */
  readonly url: string;
  readonly relayed: boolean;
  readonly pingMs: number;
}

export function relayUrlOf({ id }: ListedProxy): string {
  return location.origin + relayPathOf(id);
}

/** A browser lets an https page call no plain http address. */
export function directUrlOf({ url }: ListedProxy): string | undefined {
  return location.protocol === "https:" && !url?.startsWith("https:") ? undefined : url;
}

/** The better of two round trips, since the first also pays for the connection. */
export async function ping(url: string): Promise<number> {
  let bestMs = Number.POSITIVE_INFINITY;
  for (let trip = 0; trip < 2; trip++) {
    const startMs = performance.now();
    const signal = AbortSignal.timeout(PING_TIMEOUT_MS);
    // A redirect would let a proxy send the page to any URL.
    const response = await fetch(`${url}/ping`, { cache: "no-store", redirect: "error", signal });
    if (!response.ok) throw new Error(`${url} answered ${response.status}.`);
    bestMs = Math.min(bestMs, performance.now() - startMs);
    if (bestMs > SLOW_PING_MS) break;
  }
  return bestMs;
}

/** Rejects if the proxy answers by neither way. */
export async function reach(proxy: ListedProxy): Promise<Reach> {
  const relay = async (): Promise<Reach> => {
    const url = relayUrlOf(proxy);
    return { url, relayed: true, pingMs: await ping(url) };
  };
  const url = directUrlOf(proxy);
  if (url === undefined) return relay();
  const direct = ping(url).then((pingMs) => ({ url, relayed: false, pingMs }));
  const late = new Promise<void>((resolve) => setTimeout(resolve, RELAY_AFTER_MS));
  const early = await Promise.race([direct, late]).catch(() => undefined);
  return early ?? Promise.any([direct, relay()]);
}

/**
 * The round trip by UDP, from a short WebRTC connection. A relayed ping goes round by the world, which is the way
 * that a WebSocket would take and not the way that WebRTC does.
 */
export async function pingByUdp(door: ProxyEndpoint): Promise<number> {
  const signal = AbortSignal.timeout(UDP_PING_TIMEOUT_MS);
  const peer = new RTCPeerConnection(PEER_CONFIG);
  try {
    const channel = peer.createDataChannel("ping", CHANNEL_CONFIG);
    const settled = new Promise((resolve) => {
      channel.onopen = resolve;
      signal.onabort = resolve;
    });
    await peer.setLocalDescription();
    await peer.setRemoteDescription(await answerTo(peer.localDescription?.sdp, door, signal));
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
