/**
 * What a proxy that has only the world's URL and a token agrees on with the world. Every request and WebSocket carries
 * `Authorization: Bearer TOKEN`.
 *
 * 1. `enrol` tells the proxy who it is, what is being played, and where the rooms are.
 * 2. It joins rooms through Colyseus (`joinById(nameOf(address), card)`) with a `ProxyCard`. Its id and name come from
 *    the token alone. It is listed to players while it is in the match room and not draining.
 * 3. On the match room's connection, beside `FRAME` and `SIGNAL`, go `NOTICE` (JSON) and `RELAYED` (a datagram).
 *    Requests, relayed sockets, client addresses and draining all belong to that connection and end with it.
 *
 * From then on `askDirectory` says where the rooms have gone. A `TokenRefused` is final, and another `world` means that
 * a new run has begun, so the proxy needs a new core.
 */
import { PROTOCOL_VERSION } from "@nearfield/protocol";
import type { GameSpec } from "@nearfield/rules";
import { InputError } from "@nearfield/world";
import { z } from "zod";
import { CensusNotice } from "./census.ts";
import { DATAGRAM_LIMIT_BYTES } from "./connection.ts";
import { TicketText as ticket } from "./doors.ts";
import { DIRECTORY_PATH, DIRECTORY_WAIT_MS, type Directory, MAX_PROXIES, SDP_LIMIT_BYTES } from "./rooms.ts";
import { checkVersion } from "./version.ts";

export const ENROLMENT_PATH = "/api/enrolment";

export interface Enrolment {
  readonly protocol: number;
  /** The proxy's index, below `MAX_PROXIES`. */
  readonly id: number;
  readonly name: string;
  /** The `id` in `world.json`: new with each run of the world. */
  readonly world: string;
  readonly directory: Directory;
  readonly spec: GameSpec;
  /** The world's public key, with which the proxy checks players' tickets. */
  readonly ticketKey: string;
}

/** The world answered 401 (not its token) or 403 (revoked). Trying again cannot help. */
export class TokenRefused extends InputError {
  readonly revoked: boolean;

  constructor(url: string, revoked: boolean) {
    super(revoked ? `${url} has revoked this proxy token.` : `${url} did not issue this proxy token.`);
    this.revoked = revoked;
  }
}

const ANSWER_MS = 10_000;

/** Any failure but a `TokenRefused` is worth another try. */
async function ask<Answer>(url: string, path: string, token: string, signal: AbortSignal): Promise<Answer> {
  const response = await fetch(url + path, {
    headers: { Authorization: `Bearer ${token}` },
    redirect: "error",
    signal,
  });
  if (response.ok) return (await response.json()) as Answer;
  await response.body?.cancel();
  if (response.status === 401 || response.status === 403) throw new TokenRefused(url, response.status === 403);
  throw new Error(`${url} answered ${response.status}`);
}

export async function enrol(url: string, token: string): Promise<Enrolment> {
  const path = `${ENROLMENT_PATH}?protocol=${PROTOCOL_VERSION}`;
  const enrolment = await ask<Enrolment>(url, path, token, AbortSignal.timeout(ANSWER_MS));
  checkVersion(url, enrolment);
  return enrolment;
}

/** Waits for a version other than `after`, but may come back with the same. */
export async function askDirectory(
  url: string,
  token: string,
  after: string,
  cancelled: AbortSignal,
): Promise<{ version: string; directory: Directory }> {
  const question = new AbortController();
  const abort = (): void => question.abort();
  const timer = setTimeout(abort, DIRECTORY_WAIT_MS + ANSWER_MS / 2);
  cancelled.addEventListener("abort", abort);
  try {
    return await ask(url, `${DIRECTORY_PATH}?after=${encodeURIComponent(after)}`, token, question.signal);
  } finally {
    clearTimeout(timer);
    cancelled.removeEventListener("abort", abort);
  }
}

/** What a proxy says of itself on joining a room. With neither `url` nor `port`, players reach it by the relay only. */
export const ProxyCard = z.object({
  /** From its enrolment. A join for another run of the world gets 409. */
  world: z.string().max(64),
  /** Where players may call its HTTP port, with no trailing slash. The world lists it and never calls it. */
  url: z
    .url({ protocol: /^https?$/ })
    .max(255)
    .optional(),
  /** In place of `url`, on the world's own machine: plain HTTP, under the name by which a player found the world. */
  port: z.int().min(1).max(65_535).optional(),
});
export type ProxyCard = z.infer<typeof ProxyCard>;

/** Colyseus message types of the match room. */
export const NOTICE = 2;
export const RELAYED = 3;

const serial = z.int().min(0).max(0xffff_ffff);
/** A player's IP address, as the world or the proxy saw it. */
const address = z.string().max(64);
const sdp = z.string().max(SDP_LIMIT_BYTES);

export const GROUP_KEY_BYTES = 32;
export const MAX_GROUP_TERM = 2 ** 24 - 1;

/** What a replica seals its multicast with. No other holder of this key has this term, and a later one has a higher. */
const GroupPass = z.object({ key: z.hex().length(2 * GROUP_KEY_BYTES), term: serial.max(MAX_GROUP_TERM) });
export type GroupPass = z.infer<typeof GroupPass>;

export const NoticeToProxy = z.discriminatedUnion("kind", [
  /** Answer as `GET /ping` would, with a `reply`: 204, or 403 or 503 if this player would be turned away. */
  z.object({ kind: z.literal("ping"), request: serial, address }),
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
  z.object({ kind: z.literal("group"), pass: GroupPass }),
]);
export type NoticeToProxy = z.infer<typeof NoticeToProxy>;
export type Roll = Extract<NoticeToProxy, { kind: "roll" }>["proxies"];

export const NoticeToWorld = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("reply"),
    request: serial,
    status: z.literal([200, 204, 400, 401, 403, 503]),
    sdp: sdp.optional(),
  }),
  z.object({ kind: z.literal("close"), socket: serial }),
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

export function encodeNotice(notice: NoticeToProxy | NoticeToWorld): Uint8Array {
  return Buffer.from(JSON.stringify(notice));
}

export function decodeNotice<Notice>(schema: z.ZodType<Notice>, bytes: Uint8Array): Notice | undefined {
  try {
    return schema.parse(JSON.parse(new TextDecoder().decode(bytes)));
  } catch {
    return undefined;
  }
}

/** Past this much unsent data on the match room's connection, either end drops relayed datagrams. */
export const RELAYED_BACKLOG_BYTES = 256 * 1024;

const SOCKET_BYTES = 4;

/** The socket's number, big-endian, then the datagram. One for a socket that is not open is ignored. */
export function encodeRelayed(socket: number, datagram: Uint8Array): Uint8Array {
  const bytes = Buffer.allocUnsafe(SOCKET_BYTES + datagram.length);
  bytes.writeUInt32BE(socket);
  bytes.set(datagram, SOCKET_BYTES);
  return bytes;
}

export function decodeRelayed(bytes: Uint8Array): { socket: number; datagram: Uint8Array } | undefined {
  if (bytes.length < SOCKET_BYTES || bytes.length > SOCKET_BYTES + DATAGRAM_LIMIT_BYTES) return undefined;
  return { socket: new DataView(bytes.buffer, bytes.byteOffset).getUint32(0), datagram: bytes.subarray(SOCKET_BYTES) };
}
