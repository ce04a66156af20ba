import { distance, type Point } from "@nearfield/world";
import type { Cursor } from "./geometry.ts";
import { Leg } from "./leg.ts";
import type { Intent, MotionRecord, Mover } from "./motion.ts";

/** More than the ticks in a lapse at the highest tick rate; the proxy's rate limit keeps a client far below it. */
export const MAX_LEGS = 512;
/** However old: a base that comes very late needs the intents just after it. */
export const KEPT_LEGS = 8;

/**
 * An avatar's motion as one holder knows it: the server's bases and the client's intents, in whatever order and by
 * whichever path they came. Holders of the same records agree on every position.
 */
export class Track {
  private readonly mover: Mover;
  /** By `seq`, then `epoch`. The last leg that has begun by a tick decides that tick. */
  private legs: Leg[];
  private last: Leg;
  /** Once the past is forgotten, an intent from before it can no longer be joined to what follows. A base must be. */
  private trimmed = false;

  constructor(mover: Mover, first: MotionRecord) {
    this.mover = mover;
    this.last = new Leg(mover, first);
    this.legs = [this.last];
  }

  /** There must be at least one record. */
  static of(mover: Mover, records: readonly MotionRecord[]): Track {
    const track = new Track(mover, records[0] as MotionRecord);
    for (const record of records.slice(1)) track.add(record);
    return track;
  }

  get newest(): MotionRecord {
    return this.last.record;
  }

  locate(tick: number, out: Cursor): void {
    this.legAt(tick).locate(tick, out);
  }

  positionAt(tick: number): Point {
    const out = { x: 0.5, y: 0.5 };
    this.locate(tick, out);
    return out;
  }

  /** The position at a moment between two ticks. */
  between(ticks: number, out: Cursor): void {
    const tick = Math.floor(ticks);
    const leg = this.legAt(tick);
    leg.locate(tick, out);
    const { x, y } = out;
    leg.locate(tick + 1, out);
    out.x = x + (out.x - x) * (ticks - tick);
    out.y = y + (out.y - y) * (ticks - tick);
  }

  intentAt(tick: number): Intent {
    return this.legAt(tick).intentAt(tick);
  }

  recordAt(tick: number): MotionRecord {
    return this.legAt(tick).record;
  }

  /**
   * What another holder needs in order to know everything from `tick` on. It begins before any replay, which may lack
   * an intent that the other has, and would pass there for a base.
   */
  since(tick: number): MotionRecord[] {
    let first = this.indexAt(tick);
    while (first > 0 && this.legs[first]?.received) first--;
    return this.legs.slice(first).map((leg, index) => (index > 0 && leg.received) || leg.record);
  }

  /** Merges an intent or a base. Returns false for one that was known. */
  add(record: MotionRecord): boolean {
    const { legs } = this;
    let index = legs.length;
    for (; index > 0; index--) {
      const before = legs[index - 1] as Leg;
      const known = before.received ?? before.record;
      const order = known.seq - record.seq || known.epoch - record.epoch;
      if (order === 0) return false;
      if (order < 0) break;
    }
    if (index === 0 && this.trimmed && record.epoch <= (legs[0] as Leg).record.epoch) return false;
    legs.splice(index, 0, new Leg(this.mover, record));
    this.replay(Math.max(1, index), false);
    if (legs.length > MAX_LEGS) this.trim(1);
    return true;
  }

  /** For a client's own avatar: takes the proxy's word up to `record`, and replays the later intents from there. */
  overrule(record: MotionRecord): void {
    const index = this.legs.findLastIndex((leg) => leg.record.seq <= record.seq) + 1;
    this.legs.splice(index, 0, new Leg(this.mover, record));
    this.replay(index + 1, true);
  }

  /** For a viewer, which is told only the newest state. The one before still serves until `record` begins. */
  adopt(record: MotionRecord, nowTick: number): void {
    const current = this.legAt(nowTick);
    this.last = new Leg(this.mover, record);
    const bridged = nowTick < record.tick && current.tick < record.tick && current.record.life === record.life;
    this.legs = bridged ? [current, this.last] : [this.last];
  }

  forgetBefore(tick: number): void {
    if (this.legs.length > KEPT_LEGS) this.trim(Math.min(this.indexAt(tick), this.legs.length - KEPT_LEGS));
  }

  /** Whether the avatar stood at a `wanted` place at any tick of a span. */
  passed(wanted: (at: Point) => boolean, fromTick: number, toTick: number): boolean {
    for (let tick = toTick; tick >= fromTick; tick--) if (wanted(this.positionAt(tick))) return true;
    return false;
  }

  /** How far the bases from `tick` on have moved it in all, within one life. */
  correctedTiles(tick: number): number {
    const led = { x: 0.5, y: 0.5 };
    let tiles = 0;
    for (let index = Math.max(1, this.indexAt(tick - 1) + 1); index < this.legs.length; index++) {
      const before = this.legs[index - 1] as Leg;
      const { record } = this.legs[index] as Leg;
      if (record.epoch === before.record.epoch || record.life !== before.record.life) continue;
      before.locate(record.tick, led);
      tiles += distance(led, record);
    }
    return tiles;
  }

  private trim(count: number): void {
    if (count === 0) return;
    this.legs.splice(0, count);
    this.trimmed = true;
  }

  /** Gives the intents that were made on an older base their positions on the newer one. */
  private replay(from: number, all: boolean): void {
    const { legs } = this;
    for (let index = from; index < legs.length; index++) {
      const before = legs[index - 1] as Leg;
      const leg = legs[index] as Leg;
      const received = leg.received ?? leg.record;
      const { epoch, life } = before.record;
      // A later epoch stands even so: its server took over from one that died before it had stored a death.
      if (received.life < life && received.epoch <= epoch) {
        legs.splice(index--, 1);
      } else if (all || received.epoch < epoch) {
        const tick = Math.max(received.tick, before.record.tick);
        const record = { seq: received.seq, epoch, life, tick, x: 0.5, y: 0.5, intent: received.intent };
        before.locate(tick, record);
        legs[index] = new Leg(this.mover, record, received);
      }
    }
    this.last = legs[legs.length - 1] as Leg;
  }

  private indexAt(tick: number): number {
    let index = this.legs.length - 1;
    while (index > 0 && (this.legs[index] as Leg).tick > tick) index--;
    return index;
  }

  private legAt(tick: number): Leg {
    return tick >= this.last.tick ? this.last : (this.legs[this.indexAt(tick)] as Leg);
  }
}
