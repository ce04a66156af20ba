import {
  type Case,
  type FromServer,
  type ProxyToProxy,
  type ProxyToServer,
  type Snapshot,
  WireError,
} from "@nearfield/protocol";
import {
  type Attack,
  areEnemies,
  BACKDATE_MS,
  CHECKPOINT_MS,
  checkpointAt,
  distance,
  HISTORY_MS,
  type Intent,
  type ItemSpot,
  isAlive,
  isBlamed,
  kindOf,
  type MotionRecord,
  type Offence,
  ownerAt,
  POSITION_TOLERANCE_TILES,
  type Profile,
  SEQS_PER_TICK,
  SETTLE_CAP_MS,
  STOP,
  Track,
  takesFastPath,
  type Vitals,
} from "@nearfield/rules";
import { Conduct } from "./conduct.ts";
import type { Context } from "./context.ts";
import type { HeldAvatar } from "./held-avatar.ts";
import { LocalLedger } from "./local-ledger.ts";
import type { Placement, Session } from "./session.ts";
import { StateKey } from "./viewer.ts";

const FORGED_TILES = 0.25;
/** A silence this much short of `BACKDATE_MS` can, with the delay of the link, already get a record re-dated. */
const SILENCE_MARGIN_MS = 400;
/** A client only shows its movement lease. It is the proxy that acts on it. */
const LEASE_WAIT_MS = 160;
/** How much a fresh holder, or one behind a doubtful link, is told of the recent past. */
const RECENT_MS = 3000;
const OVERDUE_MS = 600;

/** Beyond the measured delay, for jitter and one quick repeat. */
const JITTER_MS = 60;
/** For jitter on a last mile and, at a peer, for the last mile itself. */
export const LAST_MILE_MS = 10;

/** The motion of an avatar whose player is attached here: checked, and then sent by the fast or the slow path. */
export class LocalAvatar {
  readonly id: number;
  readonly held: HeldAvatar;
  readonly session: Session;
  readonly profile: Profile;
  readonly placement: Placement;
  /** Every intent that was accepted, on the server's bases. */
  readonly track: Track;
  readonly conduct: Conduct;
  /** When it may attack again. */
  readyTick: number;
  readonly ledger: LocalLedger;
  private readonly context: Context;

  private leaseUntilTick = 0;
  private lastSeq: number;

  /** The stamp of its last attack. No later record may move it from where it made that. */
  private attackStampTick = 0;
  /** Its client's last record was dropped, so the position in the next one proves nothing. */
  private passedOver = false;
  /** Until this tick the client was not heard, so `track` may not show where it walked. */
  private outageTick: number;
  /** A region that it has walked into and that this proxy does not hold. */
  private unheldRegion: number | undefined;

  constructor(
    context: Context,
    session: Session,
    placement: Placement,
    held: HeldAvatar,
    report: (offence: Offence) => void,
  ) {
    this.context = context;
    this.session = session;
    this.placement = placement;
    this.id = held.id;
    this.held = held;
    this.ledger = new LocalLedger(context, held);
    this.readyTick = held.readyTick;
    this.profile = held.profile as Profile;
    this.track = Track.of(context.game, held.track.since(0));
    this.lastSeq = this.track.newest.seq;
    this.outageTick = context.latestTick;
    this.conduct = new Conduct(context.game, this.outageTick, report);
  }

  get vitals(): Vitals {
    return this.held.vitals as Vitals;
  }

  /** By the server's word and by this proxy's own. */
  get alive(): boolean {
    return isAlive(this.track.newest.life) && isAlive(this.vitals.life);
  }

  /** An action may be dated back by no more than the delay that this proxy has measured. */
  get earliestActionTick(): number {
    const { game, tick } = this.context;
    return tick + 1 - game.ticks(Math.min(SETTLE_CAP_MS, this.session.link.roundTripMs / 2 + JITTER_MS));
  }

  /** The last tick at which it is known where it stood, unless its link is slower than it has been. */
  get heardTick(): number {
    return this.context.heardTick(Math.min(SETTLE_CAP_MS, this.session.link.roundTripMs / 2 + LAST_MILE_MS));
  }

  /** Whether it can take no item of that kind now. */
  isSated(item: number): boolean {
    const { game } = this.context;
    return !this.alive || !kindOf(game, game.items[item] as ItemSpot).wants(this.ledger.awardedVitals.state);
  }

  /** Whether something stamped `tick` comes just after an outage in which it may have been done. */
  isBacklog(tick: number): boolean {
    return tick <= this.outageTick && this.context.tick <= this.outageTick + this.context.game.ticks(BACKDATE_MS);
  }

  /** Only the intent and its tick are the client's to say. The position is worked out here, so it cannot be forged. */
  handleClientRecord(claimed: MotionRecord): void {
    const { game, tick, authority, nowMs } = this.context;
    const { conduct } = this;
    // No proof of a cheat: an honest client counts on from whatever its last proxy left.
    if (claimed.seq > this.context.latestTick * SEQS_PER_TICK) {
      this.passedOver = true;
      return;
    }
    conduct.checkSeq(claimed.seq, nowMs);
    conduct.checkStamp(claimed.tick, nowMs);
    if (claimed.seq <= this.lastSeq) return;
    this.lastSeq = claimed.seq;
    const { life, epoch } = this.track.newest;
    const followsOn = !this.passedOver;
    this.passedOver = claimed.life !== life || !isAlive(life);
    if (this.passedOver) return;
    const lateMs = this.session.lateMs((tick - claimed.tick) * game.tickMs, nowMs);
    const bounded = Math.min(
      Math.max(claimed.tick, tick - game.ticks(lateMs), this.attackStampTick),
      this.context.latestTick,
    );
    const record = this.accept(claimed.seq, bounded, this.alive ? claimed.intent : STOP);
    const redated = record.tick !== claimed.tick || !this.alive;
    // A client that has not heard of a base yet replays its intents on it by itself.
    const astrayTiles = claimed.epoch === epoch && authority.predictWalls ? distance(claimed, record) : 0;
    if (followsOn && !redated && astrayTiles > FORGED_TILES && conduct.agreesAt(record.tick))
      conduct.strike("position", nowMs);
    if (redated || astrayTiles > POSITION_TOLERANCE_TILES) this.tellClient();
  }

  handleServerRecord(record: MotionRecord): void {
    const before = this.track.newest;
    this.track.add(record);
    this.lastSeq = Math.max(this.lastSeq, record.seq);
    // Not only a base moves it: so can a late record from the player's earlier connection.
    const after = this.track.newest;
    if (
      after.epoch !== before.epoch ||
      after.seq !== before.seq ||
      after.tick !== before.tick ||
      distance(after, before) > 0
    ) {
      this.session.lookTick = 0;
      this.tellClient();
    }
  }

  /** An owner that lacks records which should have reached it long ago has got the avatar out of a failure. */
  handleListing({ records }: Snapshot): void {
    const { game, tick } = this.context;
    const { seq } = this.track.recordAt(tick - game.ticks(OVERDUE_MS));
    if (records.every((record) => record.seq < seq)) this.repeatThroughServer(HISTORY_MS);
  }

  handleItemLease(lease: Case<FromServer, "itemLease">): void {
    const { game, uplinks, nowMs } = this.context;
    const { item, untilTick } = lease;
    const spot = game.items[item];
    if (!spot) throw new WireError("no such item");
    if (this.session.trusted) {
      this.conduct.noteLease(item, untilTick);
      this.session.sendEvent(lease);
    } else {
      uplinks.send(ownerAt(game, spot.x, spot.y), { type: "release", avatar: this.id, item, untilTick }, true, nowMs);
    }
  }

  handleLease(untilTick: number): void {
    if (!this.session.trusted) return;
    const { game, tick, nowMs } = this.context;
    // It can wait for a packet that goes anyway: a renewal for as long as the old lease still runs.
    const spareMs = (this.leaseUntilTick - tick) * game.tickMs - this.session.link.roundTripMs - 2 * game.tickMs;
    this.leaseUntilTick = untilTick;
    this.session.sendStateBy(StateKey.lease, { type: "lease", untilTick }, nowMs + Math.max(LEASE_WAIT_MS, spareMs));
  }

  /** Stops the avatar on behalf of a client that has fallen silent, gone or died, unless it plays on at another proxy. */
  halt(): void {
    if (this.held.home !== this.context.index) return;
    const tick = Math.max(this.context.tick + 1, this.track.newest.tick);
    if (this.track.intentAt(tick).kind === "stop") return;
    this.accept(++this.lastSeq, tick, STOP);
    this.tellClient();
  }

  /** If the player returns to this proxy, its new session starts from `held`, which must then lack nothing. */
  close(): void {
    this.halt();
    this.held.readyTick = Math.max(this.held.readyTick, this.readyTick);
    for (const record of this.track.since(0)) this.held.add(record);
  }

  tellClient(): void {
    const record = this.track.newest;
    const revision = this.conduct.revise(Math.max(this.context.tick, record.tick));
    this.session.sendState(StateKey.record(this.id), { type: "overrule", revision, record });
  }

  /** Returns whether it took the fast path, and so is this proxy's to show. */
  launch(attack: Attack): boolean {
    const delivered = this.multicast({ type: "attack", attack }, attack.tick);
    this.ledger.attackTick = attack.tick;
    this.attackStampTick = attack.id;
    this.tellOwner({ type: "attack", attack, delivered }, true);
    return delivered.length > 0;
  }

  tellOwner(message: ProxyToServer, urgent: boolean): void {
    this.context.uplinks.send(this.placement.server, message, urgent, this.context.nowMs);
  }

  /**
   * Has the server relay the latest records to every holder, because the fast path or the server may have lost them.
   */
  repeatThroughServer(spanMs: number = RECENT_MS): void {
    const { game, tick, index } = this.context;
    for (const record of this.track.since(tick - game.ticks(spanMs))) {
      this.tellOwner({ type: "record", avatar: this.id, record, delivered: [index] }, false);
    }
  }

  /** Returns how many ticks it takes at least to walk out of its region. */
  advance(tick: number): number {
    const { game, subscriptions, nowMs, uplinks, authority } = this.context;
    const { placement } = this;
    const at = this.track.positionAt(tick);
    this.session.focus = at;
    if (nowMs - this.session.link.heardMs > BACKDATE_MS - SILENCE_MARGIN_MS) this.outageTick = this.context.latestTick;
    if (nowMs - this.session.link.heardMs > BACKDATE_MS) this.halt();
    if (!authority.predictWalls) this.conduct.wallsIgnored = true;
    uplinks.need(placement.server, nowMs);

    const region = game.regions.follow(placement.region, at.x, at.y);
    if (region === placement.region) this.unheldRegion = undefined;
    else if (region === placement.confirmedRegion) this.enter(region);
    else if (subscriptions.audienceOf(region)) {
      if (region !== this.unheldRegion) this.crossFast(region, tick);
      this.enter(region);
    } else if (region !== this.unheldRegion) {
      this.unheldRegion = region;
      this.tellOwner({ type: "cross", avatar: this.id, region, fast: false }, true);
    }
    return Math.max(1, Math.floor(game.regions.tilesToLeave(placement.region, at.x, at.y) / game.stepTiles));
  }

  private enter(region: number): void {
    this.placement.region = region;
    this.placement.confirmedRegion = undefined;
    this.unheldRegion = undefined;
  }

  private crossFast(region: number, tick: number): void {
    const { game, subscriptions, peers, uplinks, nowMs, index } = this.context;
    const { id, placement, profile } = this;
    const vitals = this.held.listedVitals as Vitals;
    const before = subscriptions.audienceOf(placement.region) ?? [];
    const newcomers = (subscriptions.audienceOf(region) ?? []).filter((proxy) => !before.includes(proxy));
    if (newcomers.length > 0 && this.isFast(tick)) {
      const records = this.track.since(tick).slice(-8);
      const snapshot = { id, ownerEpoch: this.held.ownerEpoch, home: index, region, profile, vitals, records };
      peers.multicast(newcomers, { type: "arrive", snapshot });
    }
    const server = game.owners[region] as number;
    if (server === game.owners[placement.region]) return;
    const message = { type: "cross", avatar: id, region, fast: true } as const;
    this.tellOwner(message, false);
    if (server !== placement.server) uplinks.send(server, message, false, nowMs);
  }

  private accept(seq: number, wantedTick: number, intent: Intent): MotionRecord {
    const { epoch, life, tick: earliestTick } = this.track.newest;
    const tick = Math.max(wantedTick, earliestTick);
    const { x, y } = this.track.positionAt(tick);
    const record = { seq, epoch, life, tick, x, y, intent };
    const { game, uplinks, nowMs, subscriptions } = this.context;
    this.track.forgetBefore(tick - game.ticks(HISTORY_MS));
    this.track.add(record);

    const delivered = this.multicast({ type: "record", avatar: this.id, record }, tick);
    if (delivered.length > 0) this.held.add(record);
    this.context[delivered.length > 0 && this.unheldRegion === undefined ? "fastRecords" : "slowRecords"]++;
    const message = { type: "record", avatar: this.id, record, delivered } as const;
    const urgent =
      delivered.length < (subscriptions.audienceOf(this.placement.region)?.length ?? Number.POSITIVE_INFINITY);
    if (!urgent && this.rests(tick)) uplinks.sendByCheckpoint(this.placement.server, message, nowMs);
    else this.tellOwner(message, urgent);
    // Between crossing a border and the handoff, both servers get it.
    const next = game.owners[this.placement.region] as number;
    if (next !== this.placement.server) uplinks.send(next, message, urgent, nowMs);
    return record;
  }

  /** Whether its server has no use for a record of that tick before the next checkpoint. */
  private rests(recordTick: number): boolean {
    const { game, tick } = this.context;
    const lastTick = checkpointAt(game, tick);
    if (recordTick < lastTick || lastTick + game.ticks(CHECKPOINT_MS) > this.leaseUntilTick) return false;
    if (game.neighboursOf(this.placement.region).length > 0) return false;
    // A lease keeps others from touching it, but not from shooting it.
    const isThreat = ({ id, profile }: HeldAvatar): boolean =>
      id !== this.id && areEnemies(game, profile?.team ?? -1, this.profile.team);
    return game.weapons.length === 0 || !this.session.avatars.values().some(isThreat);
  }

  private isFast(tick: number): boolean {
    const { authority, blames, index } = this.context;
    return (
      this.session.trusted && !isBlamed(blames, index, tick) && takesFastPath(authority, tick <= this.leaseUntilTick)
    );
  }

  /** Returns the proxies that got it: none if it has to go through the server. */
  multicast(message: ProxyToProxy, tick: number): number[] {
    if (!this.isFast(tick)) return [];
    const { subscriptions, peers } = this.context;
    const audience = this.unheldRegion === undefined ? subscriptions.audienceOf(this.placement.region) : undefined;
    return peers.multicast(audience ?? [], message);
  }
}

export type Locals = ReadonlyMap<number, LocalAvatar>;
