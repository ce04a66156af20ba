import { BRIDGE_MS, type Snapshot } from "@nearfield/protocol";
import {
  type Game,
  HISTORY_MS,
  isWalkable,
  MARGIN_CAP_TILES,
  type MotionRecord,
  POSITION_TOLERANCE_TILES,
  type Profile,
  Proximity,
  type Vitals,
} from "@nearfield/rules";
import { Hearsay } from "./hearsay.ts";
import { HeldAvatar } from "./held-avatar.ts";

/** One whose server is lost stays this long, moved by the fast path, which bridges a failover. */
const ORPHAN_MS = 10_000;
/** One that is handed into a region that this proxy holds is `awaited`: its handoff may be waiting out a failure. */
const SHOWN_MS = { gone: 0, leaving: BRIDGE_MS, awaited: ORPHAN_MS };
/**
 * Records of an avatar that is not held are kept this long, since a server will not repeat those that came by the
 * fast path, and its word that lists the avatar may be held up by a stalled connection.
 */
const UNLISTED_MS = 30_000;

/** Of the avatars that one peer has introduced and no server has listed. Any more wait for their server's word. */
const UNCONFIRMED_LIMIT = 128;

const LOCATE_GAP_MS = 100;

/** The avatars in the regions that a proxy subscribes to. */
export class Holdings {
  readonly avatars = new Map<number, HeldAvatar>();
  /** Those that may be shown, where they lately stood. */
  readonly shown = new Proximity<HeldAvatar>(16);
  onVitals = (avatar: HeldAvatar, vitals: Vitals): void => avatar.showVitals(vitals);
  private readonly game: Game;
  private locateAtMs = Number.NEGATIVE_INFINITY;
  private passes = 0;
  private readonly hearsay = new Hearsay();
  /** By peer. */
  private readonly unconfirmed = new Map<number, Set<number>>();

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
  addRecord(id: number, record: MotionRecord, nowMs: number): void {
    const avatar = this.avatars.get(id);
    if (!avatar) return;
    const { epoch } = avatar.track.newest;
    avatar.add(record);
    if (record.epoch > epoch) this.hearAgain(avatar, nowMs);
  }

  /** Only a server can move an avatar faster than it walks, so a record on a base that has not come waits for that. */
  addPeerRecord(peer: number, id: number, record: MotionRecord, nowMs: number): void {
    const avatar = this.avatars.get(id);
    const newest = avatar?.track.newest;
    if (avatar?.home !== peer || !newest || record.epoch > newest.epoch)
      this.hearsay.keep(peer, id, record, nowMs + UNLISTED_MS);
    else if (record.epoch !== newest.epoch || isWalkable(this.game, newest, record, POSITION_TOLERANCE_TILES))
      avatar.add(record);
  }

  /** A proxy's word on an avatar of its own only bridges the time until a server's, which then replaces it. */
  addArrival(peer: number, snapshot: Snapshot, nowMs: number): void {
    const known = this.avatars.get(snapshot.id);
    if (snapshot.home !== peer || (known && known.home !== peer)) return;
    if (!known && !this.mayIntroduce(peer, snapshot.id)) return;
    if (known?.listedBy === undefined)
      this.hearAgain(this.merge({ ...snapshot, ownerEpoch: known?.ownerEpoch ?? 0 }, nowMs), nowMs);
    else for (const record of snapshot.records) this.addPeerRecord(peer, known.id, record, nowMs);
  }

  addSnapshot(snapshot: Snapshot, server: number, nowMs: number): void {
    const known = this.avatars.get(snapshot.id);
    if (known && snapshot.ownerEpoch < known.ownerEpoch) {
      for (const record of snapshot.records) known.add(record);
      return;
    }
    if (known && known.home !== snapshot.home) {
      // Nothing that another proxy said of it may outrank its new home's records. The server may only be behind,
      // though.
      this.setAside(known, nowMs);
      known.discard(this.game, snapshot.records[0] as MotionRecord);
    }
    const avatar = this.merge(snapshot, nowMs);
    avatar.listedBy = server;
    avatar.orphanOf = undefined;
    avatar.confirmed = true;
    this.hearAgain(avatar, nowMs);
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

  /** For a server that is about to list those that it still has, or that this proxy has no more use for. */
  releaseOrphans(server: number, nowMs: number): void {
    for (const avatar of this.avatars.values()) if (avatar.orphanOf === server) this.unlist(avatar, "leaving", nowMs);
  }

  private hearAgain({ id, home }: HeldAvatar, nowMs: number): void {
    for (const record of this.hearsay.take(home, id)) this.addPeerRecord(home, id, record, nowMs);
  }

  private mayIntroduce(peer: number, id: number): boolean {
    const ids = this.unconfirmed.get(peer) ?? new Set();
    this.unconfirmed.set(peer, ids);
    for (const other of ids) if (this.avatars.get(other)?.confirmed !== false) ids.delete(other);
    if (ids.size >= UNCONFIRMED_LIMIT) return false;
    ids.add(id);
    return true;
  }

  private setAside({ id, home, track }: HeldAvatar, nowMs: number): void {
    for (const record of track.since(0)) this.hearsay.keep(home, id, record, nowMs + UNLISTED_MS);
  }

  private merge({ id, ownerEpoch, home, profile, vitals, records }: Snapshot, nowMs: number): HeldAvatar {
    const avatar = this.avatars.get(id) ?? new HeldAvatar(this.game, id, records[0] as MotionRecord);
    this.avatars.set(id, avatar);
    for (const record of records) avatar.add(record);
    Object.assign(avatar, { ownerEpoch, home, shownUntilMs: Math.max(avatar.shownUntilMs, nowMs + BRIDGE_MS) });
    const marginTiles = this.game.settings.topology === "replicated" ? (this.margins.get(home) ?? MARGIN_CAP_TILES) : 0;
    if (!avatar.confirmed || avatar.marginTiles !== marginTiles) avatar.setProfile(profile, marginTiles);
    this.onVitals(avatar, vitals);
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
