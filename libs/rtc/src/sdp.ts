/**
 * A remote description never reaches werift as it came. The few fields that one data channel needs are read out of it
 * and written into a fresh one, so it cannot name a host to resolve, add a media section or ask for another socket.
 */
import { isIP } from "node:net";
import type { Address } from "./addresses.ts";
import { MAX_ADDRESSES_PER_CHANNEL, MAX_MESSAGE_BYTES, MAX_SDP_BYTES } from "./limits.ts";

/** The remote description is unusable. The message names the cause and repeats none of the input. */
export class SdpError extends Error {
  override readonly name = "SdpError";
}

export interface Description {
  readonly mid: string;
  readonly username: string;
  readonly password: string;
  readonly fingerprint: string;
  readonly setup: string;
  readonly sctpPort: number;
  readonly lite: boolean;
  /** UDP, and IP literals only: a name would need DNS or mDNS. */
  readonly candidates: readonly Address[];
}

const HOST_PRIORITY = 2_130_706_431;

export function readSdp(sdp: string): Description {
  if (typeof sdp !== "string") throw new SdpError("The SDP is not text");
  if (Buffer.byteLength(sdp) > MAX_SDP_BYTES) throw new SdpError(`The SDP is longer than ${MAX_SDP_BYTES} bytes`);
  if (sdp.match(/^m=/gm)?.length !== 1 || !/^m=application \d+ UDP\/DTLS\/SCTP webrtc-datachannel$/m.test(sdp)) {
    throw new SdpError("The SDP must describe a data channel and nothing else");
  }
  const attribute = (name: string, value: RegExp): string => {
    const found = new RegExp(`^a=${name}:(${value.source})$`, "m").exec(sdp)?.[1];
    if (found === undefined) throw new SdpError(`The SDP has no valid ${name}`);
    return found;
  };
  const sctpPort = Number(attribute("sctp-port", /\d{1,5}/));
  if (!isPort(sctpPort)) throw new SdpError("The SDP has no valid sctp-port");
  return {
    mid: attribute("mid", /[\w-]{1,32}/),
    username: attribute("ice-ufrag", /[A-Za-z0-9+/]{4,256}/),
    password: attribute("ice-pwd", /[A-Za-z0-9+/]{22,256}/),
    fingerprint: attribute("fingerprint", /sha-256 [0-9A-Fa-f]{2}(?::[0-9A-Fa-f]{2}){31}/),
    setup: attribute("setup", /actpass|active|passive/),
    sctpPort,
    lite: /^a=ice-lite$/m.test(sdp),
    candidates: [...sdp.matchAll(/^a=candidate:\S+ 1 udp \d+ ([0-9a-f.:]+) (\d+) typ /gim)]
      .map(([, host = "", port]): Address => [host, Number(port)])
      .filter(([host, port]) => isIP(host) && isPort(port))
      .slice(0, MAX_ADDRESSES_PER_CHANNEL),
  };
}

export function writeSdp(description: Description): string {
  const candidates = description.candidates.map(
    ([host, port], rank) => `a=candidate:${rank + 1} 1 udp ${HOST_PRIORITY - 256 * rank} ${host} ${port} typ host`,
  );
  return [
    "v=0",
    "o=- 1 1 IN IP4 0.0.0.0",
    "s=-",
    "t=0 0",
    `a=group:BUNDLE ${description.mid}`,
    ...(description.lite ? ["a=ice-lite"] : []),
    "m=application 9 UDP/DTLS/SCTP webrtc-datachannel",
    "c=IN IP4 0.0.0.0",
    `a=mid:${description.mid}`,
    `a=ice-ufrag:${description.username}`,
    `a=ice-pwd:${description.password}`,
    `a=fingerprint:${description.fingerprint}`,
    `a=setup:${description.setup}`,
    `a=sctp-port:${description.sctpPort}`,
    `a=max-message-size:${MAX_MESSAGE_BYTES}`,
    ...candidates,
    ...(candidates.length > 0 ? ["a=end-of-candidates"] : []),
    "",
  ].join("\r\n");
}

/** So that each of a pool's ports can be tested, an offer may ask for one, and its answer says how many there are. */
export function askingForCore(offerSdp: string, core: number): string {
  return `${offerSdp}a=x-core:${core}\r\n`;
}

export function coreAskedFor(offerSdp: string): number | undefined {
  return numberIn(offerSdp, /^a=x-core:(\d{1,4})$/m);
}

export function withCoreCount(answerSdp: string, cores: number): string {
  return `${answerSdp}a=x-cores:${cores}\r\n`;
}

export function coresIn(answerSdp: string): number {
  return numberIn(answerSdp, /^a=x-cores:(\d{1,4})$/m) ?? 1;
}

function numberIn(sdp: string, line: RegExp): number | undefined {
  const digits = line.exec(sdp)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

function isPort(port: number): boolean {
  return port >= 1 && port <= 65_535;
}
