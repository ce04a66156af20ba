/** What a proxy and the Colyseus rooms agree on. */
import { type Address, indexOf, roleOf } from "@nearfield/protocol";
import { z } from "zod";

/** The two Colyseus message types. Both carry plain bytes: a core's frame, and a `Signal` as JSON. */
export const FRAME = 0;
export const SIGNAL = 1;

export const MAX_PROXIES = 32;
export const SDP_LIMIT_BYTES = 16 * 1024;

export function nameOf(address: Address): string {
  return `${roleOf(address)}-${indexOf(address)}`;
}

const proxyId = z.int().min(0).lt(MAX_PROXIES);

/** What a proxy says of itself on joining a room. With no `host`, it is wherever the player found the world. */
export const ProxyCard = z.object({
  id: proxyId,
  name: z.string().max(64),
  host: z.string().max(255).optional(),
  port: z.int().min(1).max(65_535),
});
export type ProxyCard = z.infer<typeof ProxyCard>;

const Signal = z.object({
  kind: z.enum(["offer", "answer"]),
  /** The receiver on the way in. The match room replaces it with the sender, so that no proxy signals as another. */
  peer: proxyId,
  /** Pairs an answer with its offer. */
  attempt: z.int(),
  sdp: z.string().max(SDP_LIMIT_BYTES),
});
export type Signal = z.infer<typeof Signal>;

export function encodeSignal(signal: Signal): Uint8Array {
  return Buffer.from(JSON.stringify(signal));
}

export function decodeSignal(bytes: Uint8Array): Signal | undefined {
  try {
    return Signal.parse(JSON.parse(new TextDecoder().decode(bytes)));
  } catch {
    return undefined;
  }
}
