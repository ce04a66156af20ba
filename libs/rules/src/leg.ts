import type { Cursor } from "./geometry.ts";
import { type Intent, type MotionRecord, type Mover, STOP, step } from "./motion.ts";

const walker: Cursor = { x: 0.5, y: 0.5 };

/**
 * Where one record leads, worked out only as far as someone asks. It keeps the last three ticks of that, which serves
 * all who follow the present; for an earlier tick it walks again from the record.
 */
export class Leg {
  readonly record: MotionRecord;
  /** Set where the position was worked out here, because the record as received was of an older epoch. */
  readonly received: MotionRecord | undefined;
  readonly tick: number;
  private readonly mover: Mover;
  private reachedTick: number;
  private intent: Intent;
  /** When a path passed its first waypoint, and what remained of it. */
  private turnTick = 0;
  private turned: Intent | undefined;
  private x = 0.5;
  private y = 0.5;
  private x1 = 0.5;
  private y1 = 0.5;
  private x2 = 0.5;
  private y2 = 0.5;

  constructor(mover: Mover, record: MotionRecord, received?: MotionRecord) {
    this.mover = mover;
    this.record = record;
    this.received = received;
    this.tick = this.reachedTick = record.tick;
    this.intent = record.intent;
    this.x = this.x1 = this.x2 = record.x;
    this.y = this.y1 = this.y2 = record.y;
  }

  locate(tick: number, out: Cursor): void {
    if (tick > this.reachedTick) this.reach(tick);
    const ticksAgo = this.reachedTick - tick;
    if (ticksAgo > 2) {
      const again = new Leg(this.mover, this.record);
      again.locate(Math.max(tick, this.tick), out);
    } else {
      out.x = ticksAgo <= 0 ? this.x : ticksAgo === 1 ? this.x1 : this.x2;
      out.y = ticksAgo <= 0 ? this.y : ticksAgo === 1 ? this.y1 : this.y2;
    }
  }

  intentAt(tick: number): Intent {
    if (tick > this.reachedTick) this.reach(tick);
    if (tick >= this.reachedTick) return this.intent;
    return this.turned && tick >= this.turnTick ? this.turned : this.record.intent;
  }

  /** Walks on to `tick`, or until the avatar comes to rest. */
  private reach(tick: number): void {
    const { mover } = this;
    walker.x = this.x;
    walker.y = this.y;
    while (this.reachedTick < tick && this.intent.kind !== "stop") {
      const intent = step(mover, walker, this.intent);
      const stuck = intent === this.intent && walker.x === this.x && walker.y === this.y;
      this.x2 = this.x1;
      this.y2 = this.y1;
      this.x1 = this.x;
      this.y1 = this.y;
      this.x = walker.x;
      this.y = walker.y;
      this.reachedTick++;
      if (intent !== this.intent && !this.turned) {
        this.turnTick = this.reachedTick;
        this.turned = intent;
      }
      this.intent = stuck || this.reachedTick - this.tick >= mover.lapseTicks ? STOP : intent;
    }
  }
}
