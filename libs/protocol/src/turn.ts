/**
 * Most of what a viewer is sent is an avatar that it already holds, changing course. Such a record has a brief form,
 * with only the low bits of what the viewer nearly knows.
 *
 *   u16  x, and u16 y, in 1/1024 tile: good within 32 tiles of where the viewer has the avatar
 *   u16  ten bits of the tick, good within 512 of the present, and six of the sequence number
 */
import { distance, type Intent, type MotionRecord, POSITION_STEPS, type Track } from "@nearfield/rules";
import type { Point } from "@nearfield/world";
import { type Codec, fixed } from "./codec.ts";

/** These leave room for the turns that a viewer can have missed, and for a packet's wait. */
const NEAR_TILES = 8;
const NEAR_TICKS = 100;
const NEAR_SEQS = 8;

export interface LowBits extends Point {
  readonly stamp: number;
}

const u16 = fixed(2, 1);

export const lowBits: Codec<LowBits> = {
  write(writer, { x, y, stamp }) {
    u16.write(writer, x);
    u16.write(writer, y);
    u16.write(writer, stamp);
  },
  read: (reader) => ({ x: u16.read(reader), y: u16.read(reader), stamp: u16.read(reader) }),
};

/** The whole number nearest to `near` whose lowest `bits` are those of `low`. */
export function unwrap(low: number, near: number, bits = 16): number {
  return near + (((low - near) << (32 - bits)) >> (32 - bits));
}

/** Nothing unless `record` simply follows `before`, on an avatar that stood at `lately.x`, `y` at `lately.tick`. */
export function lowBitsOf(
  record: MotionRecord,
  before: MotionRecord,
  lately: Point & { tick: number },
): LowBits | undefined {
  const { seq, epoch, life, tick, x, y } = record;
  if (epoch !== before.epoch || life !== before.life || seq - before.seq > NEAR_SEQS) return undefined;
  if (Math.abs(tick - lately.tick) > NEAR_TICKS || distance(record, lately) > NEAR_TILES) return undefined;
  return {
    x: (x * POSITION_STEPS) & 0xffff,
    y: (y * POSITION_STEPS) & 0xffff,
    stamp: ((tick % 1024) << 6) | (seq % 64),
  };
}

export function recordFrom(low: LowBits, intent: Intent, held: Track, nowTick: number): MotionRecord {
  const { seq, epoch, life } = held.newest;
  const tick = unwrap(low.stamp >> 6, nowTick, 10);
  const near = held.positionAt(tick);
  const [x, y] = [unwrap(low.x, near.x * POSITION_STEPS), unwrap(low.y, near.y * POSITION_STEPS)];
  return {
    seq: seq + ((low.stamp - seq) & 63),
    epoch,
    life,
    tick,
    x: x / POSITION_STEPS,
    y: y / POSITION_STEPS,
    intent,
  };
}
