/** Every message, by who receives it from whom. On the wire a message is its place in its table, then its fields. */
import { DIGEST_BUCKETS, MARGIN_STEPS, OFFENCES, PROXY_OFFENCES, RIVAL_LIMIT, UNSURE_LIMIT } from "@nearfield/rules";
import { blob, bool, byte, fixed, list, oneOf, optional, struct, uint, union, type ValueOf } from "./codec.ts";
import { intent, point, record } from "./motion.ts";
import { delta } from "./turn.ts";
import {
  attack,
  board,
  chatText,
  join,
  named,
  news,
  profile,
  refusal,
  snapshot,
  state,
  topology,
  vitals,
} from "./values.ts";

const avatar = uint;
/** The proxies that already have this by the fast path. The server relays it to all its other holders. */
const delivered = list(uint, 1024);
const claim = { item: uint, generation: uint, life: uint, tick: uint, leased: bool };
const release = { item: uint, untilTick: uint };
const itemLease = { item: uint, generation: uint, untilTick: uint };
/** The avatar has made no claim on the item that is dated before `tick`, and will make none. */
const seal = { avatar, item: uint, generation: uint, tick: uint };
const outcome = { item: uint, generation: uint, won: bool };
const moved = { avatar, ownerEpoch: uint, region: uint };
const margin = fixed(1, MARGIN_STEPS);
const taking = { item: uint, generation: uint, avatar, team: byte, tick: uint };
const ping = { sentMs: uint };
const pong = { sentMs: uint, matchMs: uint };

/** `version` and `refused` keep their places in every version, so that a mismatch gets a clear answer. */
export const clientToProxy = union("type", {
  version: { version: uint },
  join: { join },
  record: { record },
  attack: { tick: uint, aim: point, target: avatar },
  claim,
  release,
  verdict: { attacker: avatar, id: uint, tick: uint },
  act: { ability: byte, tick: uint },
  say: { text: chatText },
  mark: { at: point },
  watch: { at: point },
  ask: { what: oneOf(["board", "topology"]) },
  leave: {},
  /** All that the client says from here on, it says knowing of this overrule. */
  heard: { revision: uint },
});
export type ClientToProxy = ValueOf<typeof clientToProxy>;

export const proxyToClient = union("type", {
  refused: { reason: refusal },
  /** Avatar zero is a spectator. */
  welcome: { avatar },
  time: { matchMs: uint },
  profile: { avatar, profile },
  vitals: { avatar, vitals },
  record: { avatar, record },
  /** The two brief forms of a record. */
  heading: { avatar, delta, heading: byte },
  turn: { avatar, delta, intent },
  /** The proxy's word on the client's own avatar. */
  overrule: { revision: uint, record },
  gone: { avatar },
  itemGone: { item: uint },
  lease: { untilTick: uint },
  itemLease,
  outcome,
  score: { score: uint },
  board: { board },
  topology: { topology },
  throttled: {},
  /** Follows the profile of an avatar that has a virtual collision area. */
  margin: { avatar, tiles: margin },
  /** A hit that the proxy showed did not stand or, if `fatal`, the death did not. */
  revoked: { attacker: avatar, id: uint, victim: avatar, fatal: bool },
  /** What the `outcome` will be, as the proxy has decided it under a shared lease that ends at `untilTick`. */
  edgeOutcome: { ...outcome, untilTick: uint },
  ...news,
});
export type ProxyToClient = ValueOf<typeof proxyToClient>;

export const proxyToProxy = union("type", {
  record: { avatar, record },
  attack: { attack },
  /** An avatar has walked into a region that the receiver subscribes to, from one that it does not. */
  arrive: { snapshot },
  /** The sender's verdicts on an avatar of its own. They are shown until the server's word comes. */
  hit: { attacker: avatar, id: uint, victim: avatar, life: uint, tick: uint, fatal: bool },
  act: { avatar, ability: byte, life: uint, tick: uint },
  /** If it has `claimed` the item, `tick` is the date of that. */
  seal: { ...seal, claimed: bool },
});
export type ProxyToProxy = ValueOf<typeof proxyToProxy>;

export const PIECE_BYTES = 1000;

/** Two replicas carry their servers' frames in numbered pieces, which are the same bytes for every receiver. */
export const replicaToReplica = union("type", {
  hello: { incarnation: uint },
  start: { number: uint },
  /** `to` is a server's index, or that of `EVERYONE`. */
  piece: { number: uint, to: uint, last: bool, bytes: blob(PIECE_BYTES) },
  /** The first piece that the sender lacks, and whether multicast reaches it. */
  need: { from: uint, grouped: bool, gap: bool },
});
export type ReplicaToReplica = ValueOf<typeof replicaToReplica>;

export const groupDatagram = struct({ proxy: uint, incarnation: uint, piece: blob(PIECE_BYTES + 32) });

/** A replica, and the match room's count of the replicas that had joined when it did. */
const member = struct({ proxy: uint, incarnation: uint });
export type Member = ValueOf<typeof member>;

/** What only an avatar's owner can act on. It follows the avatar from server to server. */
const ownerCommand = union("type", {
  record: { proxy: uint, record, delivered },
  attack: { proxy: uint, attack, delivered },
  act: { proxy: uint, ability: byte, tick: uint },
  /** An attack has reached the place where its owner holds this avatar to be. */
  applyHit: { by: named, attack, tick: uint, at: point },
});
export type OwnerCommand = ValueOf<typeof ownerCommand>;

/** A player's next avatar waits as if it had died at `sinceTick`, and then has `state`. */
export const comeback = struct({ sinceTick: uint, state });
export type Comeback = ValueOf<typeof comeback>;

/**
 * An owner command that must not be lost. It goes by durable message, through the match room and then along the
 * avatar's handoffs. Two can take different ways, so those about its player's connection have a rising `number`.
 */
const order = union("type", {
  /** It has taken this item, or hit someone. */
  award: { item: uint },
  reward: {},
  rehome: { proxy: uint, number: uint },
  away: { number: uint },
  remove: {},
  /** For one that was spawned before the fate of its player's last avatar was known. */
  comeback: { comeback },
});
export type Order = ValueOf<typeof order>;

/** All that an avatar's next owner needs, be it a neighbour or a successor. */
export const handoffState = struct({
  snapshot,
  round: uint,
  settledTick: uint,
  leaseUntilTick: uint,
  readyTick: uint,
  attachCount: uint,
  leavesTick: uint,
});
export type HandoffState = ValueOf<typeof handoffState>;

export const durableMessage = union("type", {
  /** Past the first owner epoch its owner has failed, and the receiver takes it over from its shadow. */
  spawn: { avatar, home: uint, ownerEpoch: uint, profile, comeback: optional(comeback) },
  order: { avatar, order },
  handoff: { handoffState },
  moved,
  took: { round: uint, avatar, team: byte, item: uint, generation: uint },
  killed: { round: uint, killer: avatar, killerTeam: byte, victim: avatar, team: byte },
  scored: { round: uint, avatar, points: uint },
  /** What the player of a removed avatar has coming. While the avatar `lingers`, more may follow. */
  left: { avatar, comeback, lingers: bool },
  /** A server has no more results of this round to tell. */
  tallied: { round: uint },
  /** From a replica, for the avatar's heir if that replica fails. */
  died: { avatar, comeback },
  blame: { proxy: uint, offence: oneOf(PROXY_OFFENCES) },
});
export type DurableMessage = ValueOf<typeof durableMessage>;

/** Between any two rooms. */
const envelope = { durableMessage: { number: uint, durableMessage }, receipt: { number: uint } };
export type Envelope = Case<ToMatch, keyof typeof envelope>;

export const proxyToServer = union("type", {
  /** Lets the server work out how long this proxy's slowest client takes to be heard. */
  stamp: { matchMs: uint, clientLagMs: uint },
  subscribe: { region: uint },
  unsubscribe: { region: uint },
  record: { avatar, record, delivered },
  attack: { attack, delivered },
  act: { avatar, ability: byte, tick: uint },
  cross: { avatar, region: uint, fast: bool },
  /** Unless the proxy has `vouched` for its reach, a claim only asks whether it was granted before. */
  claim: { avatar, ...claim, vouched: bool },
  release: { avatar, ...release },
  /**
   * This copy of the attack met its victim at `tick`. The proxy counted it at `countedTick`, among that avatar's
   * abilities and attacks.
   */
  verdict: { victim: avatar, attack, tick: uint, countedTick: uint },
  seal,
  /** A bit for each bucket in which the last digest was not what this proxy holds. */
  mismatch: { buckets: uint },
  /** Relay this avatar's records and attacks until then, whatever its home says that it has delivered. */
  fallback: { avatar, untilTick: uint },
});
export type ProxyToServer = ValueOf<typeof proxyToServer>;

/** A server keeps two kinds of holder up to date in the same words: proxies, and the neighbours that hold shadows. */
export const fromServer = union("type", {
  avatar: { snapshot },
  record: { avatar, record },
  vitals: { avatar, ownerEpoch: uint, vitals },
  /** With a region, it has been handed to the server of that region. */
  gone: { avatar, ownerEpoch: uint, to: optional(uint) },
  /** Who subscribes to a region. The first one ends the region's snapshot. */
  audience: { region: uint, proxies: list(uint, 1024) },
  moved,
  lease: { avatar, untilTick: uint },
  itemLease: { avatar, ...itemLease },
  /** Only these can win the item through `untilTick`, and none of them before its `tick`. */
  sharedLease: { ...itemLease, renewal: bool, rivals: list(struct({ avatar, proxy: uint, tick: uint }), RIVAL_LIMIT) },
  /** `winner` is zero if nobody has taken that generation. */
  outcome: { avatar, ...outcome, winner: avatar },
  /**
   * Where the avatars that this server lists to the receiver stood at a checkpoint, but for the receiver's own. Those
   * that are `unsure` are left out: with a place, a correction of them is due, and without, their records are.
   */
  digest: {
    tick: uint,
    salt: byte,
    sums: blob(DIGEST_BUCKETS),
    unsure: list(struct({ avatar, at: optional(point) }), UNSURE_LIMIT),
  },
  /** Answers a mismatch, for each avatar in those buckets. The records are complete up to `tick`. */
  proof: { tick: uint, snapshot },
  item: news.item,
  attack: news.attack,
  hit: news.hit,
  kill: news.kill,
  ownerCommand: { avatar, hops: byte, ownerCommand },
  launch: { attack, by: named },
  ...envelope,
  /**
   * The rest are a replica's. It has said all there is of `tick`, and has heard every other that far of `heardTick`.
   */
  mark: { tick: uint, heardTick: uint },
  bid: { ...taking, owner: uint },
  witness: { item: uint, generation: uint, avatar, tick: uint },
  taken: taking,
  /** The virtual collision area of that proxy's avatars. */
  margin: { proxy: uint, tiles: margin },
});
export type FromServer = ValueOf<typeof fromServer>;

export const toMatch = union("type", {
  ping,
  admit: { session: uint, join },
  /** `forGood` gives the avatar up; otherwise it waits for its player's return. */
  depart: { session: uint, forGood: bool },
  say: { session: uint, text: chatText },
  mark: { session: uint, at: point },
  askBoard: { session: uint },
  strike: { session: uint, offence: oneOf(OFFENCES) },
  ...envelope,
});
export type ToMatch = ValueOf<typeof toMatch>;

export const blames = list(struct({ proxy: uint, offence: oneOf(PROXY_OFFENCES), untilTick: uint }), 1024);

export const fromMatch = union("type", {
  pong,
  mode: news.mode,
  standings: news.standings,
  chat: news.chat,
  mark: news.mark,
  admitted: { session: uint, ...moved, score: uint },
  refused: { session: uint, reason: refusal },
  /** The player has come back through another connection. */
  evict: { session: uint },
  /** The player has lost the right to decide anything. */
  distrust: { session: uint },
  moved,
  score: { avatar, score: uint },
  board: { session: uint, board },
  round: { round: uint, endTick: uint },
  blames: { blames },
  members: { members: list(member, 1024) },
  ...envelope,
});
export type FromMatch = ValueOf<typeof fromMatch>;

/** The member of a message union that has a given type. */
export type Case<Message extends { type: string }, Type extends Message["type"]> = Extract<Message, { type: Type }>;
