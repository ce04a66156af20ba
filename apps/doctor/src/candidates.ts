/** Where a proxy's WebRTC answer sends players, in words for its operator. */
import { isIPv6 } from "node:net";
import { isInternal } from "@nearfield/rtc";

export function candidatesIn(sdp: string): { host: string; port: string }[] {
  const lines = sdp.matchAll(/^a=candidate:\S+ 1 udp \d+ ([\da-f.:]+) (\d+)/gim);
  return [...lines].map(([, host = "", port = ""]) => ({ host, port }));
}

export function placesIn(sdp: string): string {
  const places = candidatesIn(sdp).map(({ host, port }) => `${isIPv6(host) ? `[${host}]` : host}:${port}`);
  return `The proxy tells players to send UDP to ${places.join(", ") || "no address"}`;
}

function adviceFor(sdp: string, core: number): string {
  if (core > 0) return "Open that port too, or lower `cores`. Players are served on the first port meanwhile.";
  if (candidatesIn(sdp).every(({ host }) => isInternal(host))) {
    return "It names no public address. Behind NAT, set `publicAddress` and forward the port; within its network, let UDP in.";
  }
  return "Either UDP is blocked on the way, or that is not its public address: set `publicAddress`.";
}

export function explainSilence(sdp: string, core: number): string {
  return `${placesIn(sdp)}, and no connection opens there. ${adviceFor(sdp, core)}`;
}
