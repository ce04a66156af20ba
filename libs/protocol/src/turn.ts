/**
 * Most of what a viewer is sent is an avatar that it already holds, changing course. Such a record has a brief form
 * with no position, since the viewer advances the record before it just as the proxy did.
 *
 *   u8  the sum of that record's sequence number and epoch, by which a viewer knows that it has missed one
 *   u8  how many ticks later this one begins
 */
import { distance, type Intent, type MotionRecord, SEQ_STEP, type Track } from "@nearfield/rules";
import type { Point } from "@nearfield/world";
import { byte, struct, type ValueOf } from "./codec.ts";

/** Engines may differ in a last bit, so one record in this many goes whole. */
const WHOLE_EVERY = 32;

export const delta = struct({ mark: byte, afterTicks: byte });
export type Delta = ValueOf<typeof delta>;

function markOf({ seq, epoch }: MotionRecord): number {
  return (seq + epoch) % 256;
}

/** Nothing unless `record` simply follows `before`, from the place that `before` has `reached` by then. */
export function deltaOf(record: MotionRecord, before: MotionRecord, reached: Point): Delta | undefined {
  const afterTicks = record.tick - before.tick;
  const follows = record.epoch === before.epoch && record.life === before.life && record.seq === before.seq + SEQ_STEP;
  if (!follows || afterTicks < 0 || afterTicks > 255 || distance(record, reached) > 0) return undefined;
  return record.seq % (WHOLE_EVERY * SEQ_STEP) < SEQ_STEP ? undefined : { mark: markOf(before), afterTicks };
}

/** Nothing if `held` lacks the record before. The link then sends the newest one whole. */
export function recordFrom({ mark, afterTicks }: Delta, intent: Intent, held: Track): MotionRecord | undefined {
  const before = held.newest;
  if (markOf(before) !== mark) return undefined;
  const tick = before.tick + afterTicks;
  const { x, y } = held.positionAt(tick);
  return { seq: before.seq + SEQ_STEP, epoch: before.epoch, life: before.life, tick, x, y, intent };
}
