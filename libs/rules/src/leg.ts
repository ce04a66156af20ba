import type { Cursor } from "./geometry.ts";
import { type Intent, type MotionRecord, type Mover, STOP, step } from "./motion.ts";

const walker: Cursor = { x: 0.5, y: 0.5 };

/** Where one record leads, worked out only as far as someone asks. */
export class Leg {
  readonly record: MotionRecord;
  /** Set where the position was worked out here, because the record as received was of an older epoch. */
  readonly received: MotionRecord | undefined;
  private readonly mover: Mover;
  /** x and y for each tick from the record's on. */
  private readonly trail: number[];
  private intent: Intent;
  private turnOffset = Number.POSITIVE_INFINITY;
  private turned: Intent = STOP;

  constructor(mover: Mover, record: MotionRecord, received?: MotionRecord) {
    this.mover = mover;
    this.record = record;
    this.received = received;
    this.trail = [record.x, record.y];
    this.intent = record.intent;
  }

  locate(tick: number, out: Cursor): void {
    const index = this.reach(tick) * 2;
    out.x = this.trail[index] as number;
    out.y = this.trail[index + 1] as number;
  }

  intentAt(tick: number): Intent {
    const offset = this.reach(tick);
    if (offset === this.trail.length / 2 - 1) return this.intent;
    return offset >= this.turnOffset ? this.turned : this.record.intent;
  }

  /** Returns the trail's offset for `tick`, which is its last once the avatar has come to rest. */
  private reach(tick: number): number {
    const { trail, mover } = this;
    const wanted = Math.max(0, tick - this.record.tick);
    let offset = trail.length / 2 - 1;
    while (offset < wanted && this.intent.kind !== "stop") {
      const x = trail[offset * 2] as number;
      const y = trail[offset * 2 + 1] as number;
      walker.x = x;
      walker.y = y;
      const intent = step(mover, walker, this.intent);
      trail.push(walker.x, walker.y);
      offset++;
      if (offset >= mover.lapseTicks || (intent === this.intent && walker.x === x && walker.y === y)) {
        this.intent = STOP;
      } else if (intent !== this.intent) {
        this.intent = intent;
        if (this.turnOffset > offset) {
          this.turnOffset = offset;
          this.turned = intent;
        }
      }
    }
    return Math.min(wanted, offset);
  }
}
