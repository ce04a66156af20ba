/** How the page and a proxy agree on a WebRTC channel: one offer, one answer. */
import type { Door } from "@nearfield/driver/wallet";

/** The proxy has a public address, so no STUN server is needed, and none is told of the player. */
export const PEER_CONFIG: RTCConfiguration = { iceServers: [] };
export const CHANNEL_CONFIG: RTCDataChannelInit = { negotiated: true, id: 0, ordered: false, maxRetransmits: 0 };

/** If the proxy refuses, the error's cause is the HTTP status. */
export async function answerTo(
  sdp: string | undefined,
  { url, ticket }: Door,
  signal: AbortSignal,
): Promise<{ type: "answer"; sdp: string }> {
  // As plain text, which costs no preflight.
  const response = await fetch(`${url}/rtc`, { method: "POST", body: JSON.stringify({ sdp, ticket }), signal });
  if (!response.ok) throw new Error(`${url} answered ${response.status}.`, { cause: response.status });
  return { type: "answer", sdp: (await response.json()).sdp };
}
