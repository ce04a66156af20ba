/** What a proxy and the Colyseus rooms agree on. */
import { type Address, addressOf, MATCH } from "@nearfield/protocol";
import type { Settings } from "@nearfield/rules";
import { z } from "zod";
import { decodeJson, encodeJson } from "./json.ts";

/** Colyseus message types. Both carry plain bytes: a core's frame, and a `Signal` as JSON. */
export const FRAME = 0;
export const SIGNAL = 1;

export const MAX_PROXIES = 32;
export const SDP_LIMIT_BYTES = 16 * 1024;

/**
 * A replicated world drops a proxy that has said nothing for this long, since the others' contested pickups wait for
 * it. A working one sends its census every second.
 */
export const REPLICA_SILENCE_MS = 3000;

/** A replicated world has no region servers: its proxies do their work. */
export function roomsOf({ topology, servers }: Settings): Address[] {
  const length = topology === "replicated" ? 0 : servers;
  return [MATCH, ...Array.from({ length }, (_, index) => addressOf("server", index))];
}

/** Answers with a `Directory` and its `version`. With `?after=VERSION` it waits for a change, but at most `DIRECTORY_WAIT_MS`. */
export const DIRECTORY_PATH = "/api/rooms";
export const DIRECTORY_WAIT_MS = 10_000;

export interface Holder {
  readonly server: string;
  /** Absent in a world without Redis, whose one server is at the world's URL. */
  readonly url?: string | undefined;
  /** Rises whenever the room changes hands, so of two accounts the higher is the newer. */
  readonly fence: number;
}

/** Where the rooms are, as far as one server knows. */
export interface Directory {
  /** The `id` in `world.json`. */
  readonly world: string;
  /** Rises from one run of the world to the next. */
  readonly serial: number;
  /** The URL of each server of a cluster. */
  readonly servers: readonly string[];
  /** By `nameOf`. A room that is between holders is left out. */
  readonly rooms: Readonly<Record<string, Holder>>;
}

const proxyId = z.int().min(0).lt(MAX_PROXIES);

const Signal = z.object({
  kind: z.enum(["offer", "answer"]),
  /** The receiver on the way in. The match room replaces it with the sender, so that no proxy signals as another. */
  peer: proxyId,
  /** Pairs an answer with its offer. */
  attempt: z.int(),
  sdp: z.string().max(SDP_LIMIT_BYTES),
  /** Where the world sees the sender. The match room writes it. */
  address: z.string().max(64).optional(),
});
export type Signal = z.infer<typeof Signal>;

export const encodeSignal: (signal: Signal) => Uint8Array = encodeJson;

export function decodeSignal(bytes: Uint8Array): Signal | undefined {
  return decodeJson(Signal, bytes);
}
