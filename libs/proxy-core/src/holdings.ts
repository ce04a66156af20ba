import { encode, proxyToClient, type Snapshot } from "@nearfield/protocol";
import {
  distance,
  type Game,
  HISTORY_MS,
  type ItemSpot,
  type ItemState,
  type MotionRecord,
  type Profile,
  Proximity,
  Track,
  type Vitals,
} from "@nearfield/rules";
import type { Point } from "@nearfield/world";
import { type Session, StateKey } from "./session.ts";

/** An avatar that no server lists stays in view this long, which bridges a handoff. */
const BRIDGE_MS = 1500;
/** Its records are kept this long, since a server will not repeat those that came by the fast path. */
const UNLISTED_MS = 4000;

const LOCATE_GAP_MS = 100;

const NEAR_TILES = 8;
const CROWD_AVATARS = 24;
const CROWD_NEAR_GAP_MS = 16;
const CROWD_FAR_GAP_MS = 48;
/** For what the eye does not time. */
export const UNHURRIED_GAP_MS = 100;

/** In a crowd, changes wait a little to share a packet, distant ones longer. In a sparse scene waiting saves nothing. */
export function gapFor(viewer: Session, at: Point): number {
  if (viewer.avatars.size < CROWD_AVATARS || !viewer.focus) return 0;
  return distance(viewer.focus, at) <= NEAR_TILES ? CROWD_NEAR_GAP_MS : CROWD_FAR_GAP_MS;
}

export class HeldAvatar {
  readonly id: number;
  /** What viewers may know. For a local avatar off the fast path, that is less than its session knows. */
  readonly track: Track;
  readonly viewers = new Set<Session>();
  x = 0;
  y = 0;
  tenure = 0;
  home: number | undefined;
  profile: Profile | undefined;
  vitals: Vitals | undefined;
  /** The server that keeps this proxy up to date on it. */
  listedBy: number | undefined;
  shownUntilMs = Number.NEGATIVE_INFINITY;
  keptUntilMs = 0;
  session: Session | undefined;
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
    for (const viewer of this.viewers) {
      if (viewer !== this.session) viewer.sendState(StateKey.record(this.id), this.recordBytes, gapFor(viewer, this));
    }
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

  constructor(game: Game) {
    this.game = game;
  }

  addRecord(id: number, record: MotionRecord, nowMs: number): HeldAvatar {
    let avatar = this.avatars.get(id);
    if (avatar) avatar.add(record);
    else {
      avatar = new HeldAvatar(this.game, id, record);
      this.avatars.set(id, avatar);
    }
    avatar.keptUntilMs = nowMs + UNLISTED_MS;
    return avatar;
  }

  /** `server` is left out for a snapshot from the avatar's proxy, which only bridges the time until a server's. */
  addSnapshot(snapshot: Snapshot, server: number | undefined, nowMs: number): HeldAvatar {
    const { id, tenure, profile } = snapshot;
    for (const record of snapshot.records) this.addRecord(id, record, nowMs);
    const avatar = this.avatars.get(id) as HeldAvatar;
    if (tenure < avatar.tenure || (server === undefined && avatar.listedBy !== undefined)) return avatar;
    avatar.tenure = tenure;
    avatar.home = snapshot.home;
    avatar.listedBy = server;
    avatar.shownUntilMs = nowMs + BRIDGE_MS;
    avatar.profile = profile;
    avatar.profileBytes ??= encode(proxyToClient, { type: "profile", avatar: id, profile });
    avatar.setVitals(snapshot.vitals);
    return avatar;
  }

  unlist(avatar: HeldAvatar, bridge: boolean, nowMs: number): void {
    avatar.listedBy = undefined;
    avatar.shownUntilMs = bridge ? nowMs + BRIDGE_MS : nowMs;
    avatar.keptUntilMs = nowMs + UNLISTED_MS;
  }

  unlistServer(server: number, nowMs: number): void {
    for (const avatar of this.avatars.values()) if (avatar.listedBy === server) this.unlist(avatar, true, nowMs);
  }

  /** Positions here only decide who sees whom and how soon, so they are worked out a few times a second. */
  advance(tick: number, nowMs: number): void {
    if (nowMs < this.locateAtMs) return;
    this.locateAtMs = nowMs + LOCATE_GAP_MS;
    const forgetting = ++this.passes % 16 === 0;
    const shown: HeldAvatar[] = [];
    const oldestTick = tick - this.game.ticks(HISTORY_MS);
    for (const avatar of this.avatars.values()) {
      if (avatar.listedBy !== undefined || avatar.session || nowMs < avatar.shownUntilMs) {
        avatar.track.locate(tick, avatar);
        if (forgetting) avatar.track.forgetBefore(oldestTick);
        shown.push(avatar);
      } else if (nowMs > avatar.keptUntilMs && avatar.viewers.size === 0) {
        this.avatars.delete(avatar.id);
      }
    }
    this.shown.rebuild(shown);
  }
}
