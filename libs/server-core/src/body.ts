import { type Address, type HandoffState, RateLimit, type Snapshot } from "@nearfield/protocol";
import {
  AttackPace,
  type Cursor,
  type Game,
  type Intent,
  isAlive,
  type MotionRecord,
  type Profile,
  Track,
  type Vitals,
} from "@nearfield/rules";
import type { Point } from "@nearfield/world";

/** An avatar as a server holds it: its own, or the shadow of one just past its border. */
export class Body {
  readonly id: number;
  readonly profile: Profile;
  readonly track: Track;
  owner: number;
  ownerEpoch: number;
  home: number;
  region: number;
  /** Follows `vitals`, which a tick then has no need to look at. */
  alive: boolean;
  /** Under a lease, it is not stepped until the next checkpoint. */
  rests = false;
  /** Where it stands at the settled tick or, while it rests, stood at the last checkpoint. */
  x = 0.5;
  y = 0.5;
  /** Where it stood a tick earlier. */
  readonly before: Cursor;
  /** A shadow that no owner lists is dropped after this tick. */
  expiresTick = Number.POSITIVE_INFINITY;

  /** It has kept a shared lease waiting, and is part of no other until this tick. */
  sharesFromTick = 0;
  /** Its claims under a lease that its track does not bear out, as after its player's outage. */
  readonly unseenClaims = new RateLimit(1 / 30, 4);

  // The rest is its owner's.
  holders = new Set<Address>();
  round = 0;
  /** The number of the last order about its player's connection. */
  attachCount = 0;
  /** Nothing is settled for it up to here: its last owner did that, or its proxy has yet to say where it went. */
  inheritedTick = 0;
  leaseUntilTick = 0;
  leaseCheckTick = 0;
  /** When it may attack again. */
  readyTick = 0;
  readonly pace = new AttackPace();
  /** The proxies that want its records from this server, whatever its home has delivered, and until when. */
  fallbacks: Map<Address, number> | undefined;
  /** Once its player has left it in a fight: when it goes, unless it is hit again. Otherwise zero. */
  leavesTick = 0;
  /** The newest base, while it waits for the limit on corrections. */
  unsaidBase: MotionRecord | undefined;
  correctedTick = 0;
  /** A record came so late that holders may no longer agree on the past. */
  needsBase = false;
  /** It stands in another server's region, and cannot be handed over yet. */
  stranded = false;
  /** Since this tick it has only walked, by records that every holder is told of in time. */
  jumpedTick = 0;
  /** It came from a failure, and no record has since: holders may know of intents that this server never heard. */
  unheard = false;
  /** Until then its records may come by way of its last owner, or be repeats of those that were lost there. */
  repeatsUntilTick = 0;
  /** What its proxy last said of a crossing. */
  crossing: { readonly region: number; readonly fast: boolean } | undefined;

  private ownVitals: Vitals;

  constructor(game: Game, snapshot: Snapshot, owner: number) {
    const first = snapshot.records[0] as MotionRecord;
    this.id = snapshot.id;
    this.profile = snapshot.profile;
    this.track = Track.of(game, snapshot.records);
    this.owner = owner;
    this.ownerEpoch = snapshot.ownerEpoch;
    this.home = snapshot.home;
    this.region = snapshot.region;
    this.ownVitals = snapshot.vitals;
    this.alive = isAlive(snapshot.vitals.life);
    this.x = first.x;
    this.y = first.y;
    this.before = { x: first.x, y: first.y };
  }

  get vitals(): Vitals {
    return this.ownVitals;
  }

  set vitals(vitals: Vitals) {
    this.ownVitals = vitals;
    this.alive = isAlive(vitals.life);
  }

  fallsBack(holder: Address, tick: number): boolean {
    return tick <= (this.fallbacks?.get(holder) ?? -1);
  }

  /** For whatever has to act on it before the next checkpoint. */
  wake(tick: number): void {
    if (this.rests) this.track.locate(tick, this);
    this.rests = false;
  }

  snapshot(sinceTick: number): Snapshot {
    const { id, ownerEpoch, home, region, profile, vitals } = this;
    return { id, ownerEpoch, home, region, profile, vitals, records: this.track.since(sinceTick) };
  }

  handoffState(settledTick: number, sinceTick: number): HandoffState {
    const { round, leaseUntilTick, readyTick, attachCount, leavesTick } = this;
    return {
      snapshot: this.snapshot(sinceTick),
      round,
      settledTick,
      leaseUntilTick,
      readyTick,
      attachCount,
      leavesTick,
    };
  }

  /** The server's last word on where it is at `tick`. Intents after `seq` are replayed from there. */
  rebase(tick: number, at: Point, intent: Intent, seq: number): void {
    const { epoch } = this.track.newest;
    this.unsaidBase = { seq, epoch: epoch + 1, life: this.vitals.life, tick, x: at.x, y: at.y, intent };
    this.track.add(this.unsaidBase);
    this.needsBase = false;
    this.x = at.x;
    this.y = at.y;
  }
}
