/** What a proxy and the world tell each other beside the game, on the match room's connection. */
import { KEY_LIMIT } from "@nearfield/protocol";
import { isRange } from "@nearfield/runtime";
import { z } from "zod";
import { CensusNotice } from "./census.ts";
import { decodeJson, encodeJson } from "./json.ts";
import { MAX_PROXIES, SDP_LIMIT_BYTES } from "./rooms.ts";
import { TicketText as ticket } from "./ticket-handshake.ts";

/** Its Colyseus message type. */
export const NOTICE = 2;

const serial = z.int().min(0).max(0xffff_ffff);
/** A player's IP address, as the world or the proxy saw it. */
const address = z.string().max(64);
const key = z.string().max(KEY_LIMIT);
/** The caller is a newcomer for whom there is no CPU. */
const busy = z.boolean().optional();
const sdp = z.string().max(SDP_LIMIT_BYTES);

export const MAX_TOLD_RANGES = 256;
export const GROUP_KEY_BYTES = 32;
export const MAX_GROUP_TERM = 2 ** 24 - 1;

/** What a replica seals its multicast with. No other holder of this key has this term, and a later one has a higher. */
const GroupSecret = z.object({ key: z.hex().length(2 * GROUP_KEY_BYTES), term: serial.max(MAX_GROUP_TERM) });
export type GroupSecret = z.infer<typeof GroupSecret>;

/** `vacancies` is how many newcomers one proxy may admit in each `ADMISSION_SAMPLE_MS`. */
export interface WorldLoad {
  readonly vacancies: number;
  readonly overloaded: boolean;
}

export const NoticeToProxy = z.discriminatedUnion("kind", [
  /** Answer as `GET /ping` would, with a `reply`: 204 or 503. It needs no ticket, so it names nobody. */
  z.object({ kind: z.literal("ping"), request: serial }),
  /** Answer as `POST /rtc` would, with a `reply`: 200 and `sdp`, or 400, 401, 403 or 503. */
  z.object({ kind: z.literal("offer"), request: serial, address, ticket, sdp }),
  /**
   * A player's WebSocket at the world. Admit it as a client, or `close` it. Its datagrams may follow at once. With no
   * address it is one of the world's own bots, to which no rule about addresses applies.
   */
  z.object({ kind: z.literal("open"), socket: serial, address: address.optional(), ticket }),
  z.object({ kind: z.literal("close"), socket: serial }),
  /** Close this client's connection: its address is banned. */
  z.object({ kind: z.literal("dismiss"), session: serial }),
  /** Every token that stands. A link to a peer whose token is not among them must end. */
  z.object({
    kind: z.literal("roll"),
    proxies: z.array(z.object({ id: serial, serial: z.string().max(64) })).max(MAX_PROXIES),
  }),
  /** Only in a replicated world. A new one comes whenever a token is revoked. */
  z.object({ kind: z.literal("group"), pass: GroupSecret }),
  /** Sent when it changes. */
  z.object({ kind: z.literal("load"), vacancies: serial, overloaded: z.boolean() }),
  /** Why the proxy's URL is not listed. Sent when that changes, and with no `withheld` once it is. */
  z.object({ kind: z.literal("url"), withheld: z.string().max(1024).optional() }),
  /** The answer to a `lookup`. */
  z.object({ kind: z.literal("player"), key, inMatch: z.boolean() }),
]);
export type NoticeToProxy = z.infer<typeof NoticeToProxy>;
export type Roll = Extract<NoticeToProxy, { kind: "roll" }>["proxies"];

export const NoticeToWorld = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("reply"),
    request: serial,
    status: z.literal([200, 204, 400, 401, 403, 503]),
    sdp: sdp.optional(),
    busy,
  }),
  z.object({ kind: z.literal("close"), socket: serial, busy }),
  /** Asks whether a caller has an avatar to return to, and so is no newcomer. */
  z.object({ kind: z.literal("lookup"), key }),
  /** The ranges that may play here, so that pages elsewhere do not call to find out. */
  z.object({ kind: z.literal("allow"), ranges: z.array(address.refine(isRange)).max(MAX_TOLD_RANGES).readonly() }),
  /** Takes the proxy off the list. It stays in its rooms, and sends its own players away. */
  z.object({ kind: z.literal("drain") }),
  /**
   * Where a client is, so that a ban can hold. `session` is the number by which the proxy's core names that client to
   * the match room. Send it before attaching the client, and for every client on each new connection, before any frame.
   */
  z.object({ kind: z.literal("arrived"), session: serial, address }),
  z.object({ kind: z.literal("left"), session: serial }),
  CensusNotice,
]);
export type NoticeToWorld = z.infer<typeof NoticeToWorld>;

export const encodeNotice: (notice: NoticeToProxy | NoticeToWorld) => Uint8Array = encodeJson;

export function decodeNotice<Notice extends NoticeToProxy | NoticeToWorld>(
  schema: z.ZodType<Notice>,
  bytes: Uint8Array,
): Notice | undefined {
  return decodeJson(schema, bytes);
}
