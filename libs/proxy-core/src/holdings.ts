import { encode, lowBitsOf, proxyToClient, type Snapshot } from "@nearfield/protocol";
import {
  distance,
  type Game,
  HISTORY_MS,
  type ItemSpot,
  type ItemState,
  inView,
  MARGIN_CAP_TILES,
  type MotionRecord,
  type Profile,
  Proximity,
  Track,
  type Vitals,
} from "@nearfield/rules";
import type { Point } from "@nearfield/world";
import { Hearsay } from "./hearsay.ts";
import { type Session, StateKey } from "./session.ts";

/** An avatar that no server lists stays in view this long, which bridges a handoff. */
const BRIDGE_MS = 1500;
/** One whose server is lost stays this long, moved by the fast path, which bridges a failover. */
const ORPHAN_MS = 10_000;
/** One that is handed into a region that this proxy holds is `awaited`: its handoff may be waiting out a failure. */
const SHOWN_MS = { gone: 0, leaving: BRIDGE_MS, awaited: ORPHAN_MS };
/**
 * Records of an avatar that is not held are kept this long, since a server will not repeat those that came by the
 * fast path, and its word that lists the avatar may be held up by a stalled connection.
 */
const UNLISTED_MS = 30_000;

const LOCATE_GAP_MS = 100;

/** Further than this past the edge of a view, a thing is only in its rim. */
const UNSEEN_TILES = 0.5;
const NEAR_TILES = 8;
const CROWD_AVATARS = 24;
const CROWD_NEAR_GAP_MS = 26;
const CROWD_FAR_GAP_MS = 64;
/** For what the eye does not time. */
export const UNHURRIED_GAP_MS = 100;

/** In a crowd, changes wait a little to share a packet, distant ones longer. In a sparse scene waiting saves nothing. */
export function gapFor(viewer: Session, at: Point): number {
  const { focus } = viewer;
  if (focus && !inView(focus, at, UNSEEN_TILES)) return UNHURRIED_GAP_MS;
  if (viewer.avatars.size < CROWD_AVATARS || !focus) return 0;
  return distance(focus, at) <= NEAR_TILES ? CROWD_NEAR_GAP_MS : CROWD_FAR_GAP_MS;
}

export class HeldAvatar {
  readonly id: number;
  /** What viewers may know. For a local avatar off the fast path, that is less than its session knows. */
  track: Track;
  readonly viewers = new Set<Session>();
  /** Where it lately stood, and when. */
  x = 0;
  y = 0;
  tick = 0;
  tenure = 0;
  home = 0;
  profile: Profile | undefined;
  /** Of its virtual collision area, which it has at a replica that is not its home. */
  marginTiles = 0;
  vitals: Vitals | undefined;
  /** The server that keeps this proxy up to date on it. */
  listedBy: number | undefined;
  /** The server that did so until its connection was lost. */
  orphanOf: number | undefined;
  /** A server has listed it at some time. */
  confirmed = false;
  shownUntilMs = Number.NEGATIVE_INFINITY;
  session: Session | undefined;
  /** For a player who is attached after the lease has come. */
  leaseUntilTick = 0;
  /** For the refresh of a view. */
  stamp = 0;
  /** Each encoded once, for all viewers. */
  profileBytes: Uint8Array | undefined;
  vitalsBytes: Uint8Array | undefined;
  private encoded: { readonly record: MotionRecord; readonly bytes: Uint8Array } | undefined;

  constructor(game: Game, id: number, first: MotionRecord) {
    this.id = id;
    this.track = new Track(game, first);
    this.x = first.x;
    this.y = first.y;
  }

  get recordBytes(): Uint8Array {
    const record = this.track.newest;
    if (this.encoded?.record !== record) {
      this.encoded = { record, bytes: encode(proxyToClient, { type: "record", avatar: this.id, record }) };
    }
    return this.encoded.bytes;
  }

  add(record: MotionRecord): void {
    const before = this.track.newest;
    if (!this.track.add(record) || this.track.newest === before) return;
    if (this.viewers.size === 0) return;
    const { id: avatar, recordBytes } = this;
    const { newest } = this.track;
    const { intent } = newest;
    const low = lowBitsOf(newest, before, this);
    const brief =
      low &&
      encode(
        proxyToClient,
        intent.kind === "heading"
          ? { type: "heading", avatar, low, heading: intent.heading }
          : { type: "turn", avatar, low, intent },
      );
    for (const viewer of this.viewers) {
      if (viewer !== this.session) viewer.sendState(StateKey.record(avatar), recordBytes, gapFor(viewer, this), brief);
    }
  }

  /** Drops what a proxy said that turned out not to be its home. */
  discard(game: Game, first: MotionRecord): void {
    this.track = new Track(game, first);
    for (const viewer of this.viewers) viewer.sendState(StateKey.record(this.id), this.recordBytes);
  }

  setProfile(profile: Profile, marginTiles: number): void {
    const { id: avatar } = this;
    const margin =
      marginTiles + this.marginTiles > 0 ? encode(proxyToClient, { type: "margin", avatar, tiles: marginTiles }) : [];
    this.profile = profile;
    this.marginTiles = marginTiles;
    this.profileBytes = Uint8Array.of(...encode(proxyToClient, { type: "profile", avatar, profile }), ...margin);
    for (const viewer of this.viewers) viewer.sendState(StateKey.profile(this.id), this.profileBytes, UNHURRIED_GAP_MS);
  }

  setVitals(vitals: Vitals): void {
    const bytes = encode(proxyToClient, { type: "vitals", avatar: this.id, vitals });
    const known = this.vitalsBytes;
    if (known?.length === bytes.length && known.every((byte, index) => byte === bytes[index])) return;
    this.vitals = vitals;
    this.vitalsBytes = bytes;
    for (const viewer of this.viewers) viewer.sendState(StateKey.vitals(this.id), bytes, gapFor(viewer, this));
  }

  tellViewers(event: Uint8Array, except?: Session): void {
    for (const viewer of this.viewers) if (viewer !== except) viewer.sendEvent(event, gapFor(viewer, this));
  }
}

export class HeldItem {
  readonly id: number;
  readonly spot: ItemSpot;
  readonly viewers = new Set<Session>();
  bytes: Uint8Array = new Uint8Array();
  stamp = 0;

  constructor(id: number, spot: ItemSpot) {
    this.id = id;
    this.spot = spot;
  }

  setState(state: ItemState): void {
    this.bytes = encode(proxyToClient, { type: "item", item: this.id, state });
    for (const viewer of this.viewers) viewer.sendState(StateKey.item(this.id), this.bytes, gapFor(viewer, this.spot));
  }
}

/** The avatars in the regions that a proxy subscribes to. */
export class Holdings {
  readonly avatars = new Map<number, HeldAvatar>();
  /** Those that may be shown, where they lately stood. */
  readonly shown = new Proximity<HeldAvatar>(16);
  private readonly game: Game;
  private locateAtMs = Number.NEGATIVE_INFINITY;
  private passes = 0;
  private readonly hearsay = new Hearsay();

  private readonly margins: Map<number, number>;

  constructor(game: Game, index: number) {
    this.game = game;
    this.margins = new Map([[index, 0]]);
  }

  setMargin(home: number, tiles: number): void {
    this.margins.set(home, tiles);
    for (const avatar of this.avatars.values())
      if (avatar.home === home) avatar.setProfile(avatar.profile as Profile, tiles);
  }

  /** From the avatar's owner, which has listed it before. */
  addRecord(id: number, record: MotionRecord): void {
    this.avatars.get(id)?.add(record);
  }

  addPeerRecord(peer: number, id: number, record: MotionRecord, nowMs: number): void {
    const avatar = this.avatars.get(id);
    if (avatar?.home === peer) avatar.add(record);
    else this.hearsay.keep(peer, id, record, nowMs + UNLISTED_MS);
  }

  /** A proxy's word on an avatar of its own only bridges the time until a server's, which then replaces it. */
  addArrival(peer: number, snapshot: Snapshot, nowMs: number): void {
    const known = this.avatars.get(snapshot.id);
    if (snapshot.home !== peer || (known && known.home !== peer)) return;
    if (known?.listedBy === undefined) this.merge({ ...snapshot, tenure: known?.tenure ?? 0 }, nowMs);
    else for (const record of snapshot.records) known.add(record);
  }

  addSnapshot(snapshot: Snapshot, server: number, nowMs: number): void {
    const known = this.avatars.get(snapshot.id);
    if (known && snapshot.tenure < known.tenure) {
      for (const record of snapshot.records) known.add(record);
      return;
    }
    if (known && !known.confirmed && known.home !== snapshot.home) {
      // The server may only be behind on a change of home.
      this.setAside(known, nowMs);
      known.discard(this.game, snapshot.records[0] as MotionRecord);
    }
    const avatar = this.merge(snapshot, nowMs);
    avatar.listedBy = server;
    avatar.orphanOf = undefined;
    avatar.confirmed = true;
  }

  unlist(avatar: HeldAvatar, fate: keyof typeof SHOWN_MS, nowMs: number): void {
    avatar.listedBy = avatar.orphanOf = undefined;
    avatar.shownUntilMs = nowMs + SHOWN_MS[fate];
  }

  handleServerLost(server: number, nowMs: number): void {
    for (const avatar of this.avatars.values()) {
      if (avatar.listedBy !== server) continue;
      Object.assign(avatar, { listedBy: undefined, orphanOf: server, shownUntilMs: nowMs + ORPHAN_MS });
    }
  }

  /** It is about to list those that it still has. */
  handleServerBack(server: number, nowMs: number): void {
    for (const avatar of this.avatars.values()) if (avatar.orphanOf === server) this.unlist(avatar, "leaving", nowMs);
  }

  private setAside({ id, home, track }: HeldAvatar, nowMs: number): void {
    for (const record of track.since(0)) this.hearsay.keep(home, id, record, nowMs + UNLISTED_MS);
  }

  private merge({ id, tenure, home, profile, vitals, records }: Snapshot, nowMs: number): HeldAvatar {
    const avatar = this.avatars.get(id) ?? new HeldAvatar(this.game, id, records[0] as MotionRecord);
    this.avatars.set(id, avatar);
    for (const record of [...records, ...this.hearsay.take(home, id)]) avatar.add(record);
    Object.assign(avatar, { tenure, home, shownUntilMs: Math.max(avatar.shownUntilMs, nowMs + BRIDGE_MS) });
    const marginTiles = this.game.settings.topology === "replicated" ? (this.margins.get(home) ?? MARGIN_CAP_TILES) : 0;
    if (!avatar.confirmed || avatar.marginTiles !== marginTiles) avatar.setProfile(profile, marginTiles);
    avatar.setVitals(vitals);
    return avatar;
  }

  /** Positions here only decide who sees whom and how soon, so they are worked out a few times a second. */
  advance(tick: number, nowMs: number): void {
    if (nowMs < this.locateAtMs) return;
    this.locateAtMs = nowMs + LOCATE_GAP_MS;
    this.hearsay.expire(nowMs);
    const forgetting = ++this.passes % 16 === 0;
    const shown: HeldAvatar[] = [];
    const oldestTick = tick - this.game.ticks(HISTORY_MS);
    for (const avatar of this.avatars.values()) {
      if (avatar.listedBy !== undefined || avatar.session || nowMs < avatar.shownUntilMs) {
        avatar.track.locate(tick, avatar);
        avatar.tick = tick;
        if (forgetting) avatar.track.forgetBefore(oldestTick);
        shown.push(avatar);
      } else if (avatar.viewers.size === 0) {
        this.avatars.delete(avatar.id);
        this.setAside(avatar, nowMs);
      }
    }
    this.shown.rebuild(shown);
  }
}
