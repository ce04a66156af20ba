/** The values that several kinds of message share. */
import {
  type Attack,
  type Authority,
  CHAT_LIMIT,
  DECIDERS,
  HELD_LIMIT,
  HIT_JUDGES,
  type HitJudge,
  type ItemState,
  MODES,
  NAME_LIMIT,
  PICKUP_DECIDERS,
  type Profile,
  RULE_NAME_LIMIT,
  STATE_LIMIT,
  type State,
  type Vitals,
} from "@nearfield/rules";
import {
  bool,
  byte,
  type Codec,
  int,
  list,
  listWithin,
  oneOf,
  optional,
  struct,
  text,
  uint,
  type ValueOf,
} from "./codec.ts";
import { coordinate, point, record } from "./motion.ts";

export const PROTOCOL_VERSION = 3;

const name = text(NAME_LIMIT);
const ruleName = text(RULE_NAME_LIMIT);
const classIndex = byte;
export const state: Codec<State> = list(int, STATE_LIMIT);
export const chatText = text(CHAT_LIMIT);
export const named = struct({ id: uint, name, team: byte });
/** A player's `person` stays the same from one avatar to the next. */
const speaker = struct({ id: uint, name, team: byte, person: uint });

export const profile: Codec<Profile> = struct({ name, team: byte, classIndex, bot: bool, party: uint });
export const vitals: Codec<Vitals> = struct({
  life: uint,
  sinceTick: uint,
  state,
  actedTick: uint,
  away: bool,
});
export const itemState: Codec<ItemState> = struct({ generation: uint, present: bool, team: optional(byte) });

const judge = oneOf(HIT_JUDGES);

export const attack: Codec<Attack> = struct({
  avatar: uint,
  id: uint,
  tick: uint,
  team: byte,
  classIndex,
  x: coordinate,
  y: coordinate,
  aim: point,
  target: uint,
  judge,
});

/** All that a new holder needs of an avatar. */
export const snapshot = struct({
  id: uint,
  /** The ownership number: the old owner raises it at each handoff. */
  ownerEpoch: uint,
  /** The proxy that its player is attached to. */
  home: uint,
  region: uint,
  profile,
  vitals,
  records: list(record, 512, 1),
});
export type Snapshot = ValueOf<typeof snapshot>;

const cells = struct({
  movement: oneOf(DECIDERS),
  contact: oneOf(["server", "client"]),
  pickup: oneOf(PICKUP_DECIDERS),
  fastPath: bool,
  provisional: bool,
  predictWalls: bool,
});
const judges = list(struct({ weapon: ruleName, judge }), 255);

const authority: Codec<Authority> = {
  write(writer, value) {
    const { movement, contact, pickup, fastPath, provisional, predictWalls, ...weapons } = value;
    cells.write(writer, value);
    judges.write(
      writer,
      Object.entries(weapons).map(([weapon, judge]) => ({ weapon, judge: judge as HitJudge })),
    );
  },
  read(reader) {
    const common = cells.read(reader);
    return { ...Object.fromEntries(judges.read(reader).map(({ weapon, judge }) => [weapon, judge])), ...common };
  },
};

export const KEY_LIMIT = 64;

export const join = struct({
  key: text(KEY_LIMIT),
  /** Shows the match room that the holder of the key chose this proxy. The cores only carry it. */
  ticket: text(255),
  name,
  className: ruleName,
  team: optional(byte),
  party: text(KEY_LIMIT),
  bot: bool,
  spectator: bool,
  /** An avatar that was made for another choice is given up. */
  choice: optional(uint),
});
export type Join = ValueOf<typeof join>;

/** A `stale` join has been used before, and the client should make a new one. */
export const refusal = oneOf(["version", "full", "replaced", "removed", "name", "stale"]);
export type Refusal = ValueOf<typeof refusal>;

const standings = struct({
  round: uint,
  /** The result is showing, and `endTick` is when the next round starts. */
  over: bool,
  endTick: uint,
  people: uint,
  bots: uint,
  scores: list(int, 16),
  /** The team that has each held item. */
  flags: list(optional(byte), HELD_LIMIT),
});
export type Standings = ValueOf<typeof standings>;

export const boardRow = struct({
  id: uint,
  person: uint,
  name,
  team: byte,
  bot: bool,
  score: uint,
  kills: uint,
  deaths: uint,
});
export type BoardRow = ValueOf<typeof boardRow>;
/** A `final` board is the result, which nobody's coming or going changes. */
export const board = struct({ rows: listWithin(boardRow, 1050), final: bool });
/** The best players first, as many as one packet holds, and always the one who asked. */
export type Board = ValueOf<typeof board>;

export const topology = struct({
  proxy: uint,
  /** The owner of the asking player's avatar. */
  server: uint,
  regions: list(struct({ region: uint, server: uint, held: bool }), 32),
});
export type Topology = ValueOf<typeof topology>;

/** Messages that a proxy passes on to its clients as they are. */
export const news = {
  mode: { mode: oneOf(MODES), authority },
  standings: { standings },
  item: { item: uint, state: itemState },
  attack: { attack },
  hit: { attacker: uint, id: uint, victim: uint, damage: uint },
  kill: { killer: named, victim: named, classIndex },
  chat: { from: speaker, text: chatText },
  mark: { from: speaker, at: point },
};
