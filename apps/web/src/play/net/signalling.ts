/** How the page and a proxy agree on a WebRTC channel: one offer, one answer. */
import type { ProxyEndpoint } from "@nearfield/control/ticket-request";
import { BUSY } from "@nearfield/runtime/busy";

/** The proxy has a public address, so no STUN server is needed, and none is told of the player. */
export const PEER_CONFIG: RTCConfiguration = { iceServers: [] };
export const CHANNEL_CONFIG: RTCDataChannelInit = { negotiated: true, id: 0, ordered: false, maxRetransmits: 0 };

/** A proxy that works, and has no place or no CPU for one more. */
export type NoRoom = "full" | "busy";

/** If the proxy has no room, the error's cause is a `NoRoom`. */
export async function answerTo(
  sdp: string | undefined,
  { url, ticket }: ProxyEndpoint,
  signal: AbortSignal,
): Promise<{ type: "answer"; sdp: string }> {
  // As plain text, which costs no preflight.
  const response = await fetch(`${url}/rtc`, {
    method: "POST",
    body: JSON.stringify({ sdp, ticket }),
    redirect: "error",
    signal,
  });
  if (!response.ok) {
    const noRoom: NoRoom = (await response.text()) === BUSY.reason ? "busy" : "full";
    throw new Error(`${url} answered ${response.status}.`, { cause: response.status === 503 ? noRoom : undefined });
  }
  return { type: "answer", sdp: (await response.json()).sdp };
}
