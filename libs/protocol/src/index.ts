export { WireError } from "./bytes.ts";
export { ClockFollower } from "./clock.ts";
export {
  bool,
  byte,
  type Codec,
  decodeAll,
  encode,
  int,
  list,
  oneOf,
  optional,
  struct,
  text,
  uint,
  type ValueOf,
} from "./codec.ts";
export * from "./core.ts";
export type { Journal, JournalTable } from "./journal.ts";
export * from "./link.ts";
export { MatchClock } from "./match-clock.ts";
export * from "./messages.ts";
export * from "./outbox.ts";
export { DATAGRAM_HEADER_BYTES } from "./pacer.ts";
export * from "./patience.ts";
export { RateLimit } from "./rate.ts";
export { Room } from "./room.ts";
export { deltaOf, recordFrom } from "./turn.ts";
export type { Board, BoardRow, Join, Refusal, Snapshot, Standings, Topology } from "./values.ts";
export { boardRow, itemState, KEY_LIMIT, news, PROTOCOL_VERSION, profile, state } from "./values.ts";
