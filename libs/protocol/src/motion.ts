/**
 * Records are most of all traffic, so their codec is written out: it builds objects of the very shape that the rules
 * make, which keeps the code that reads them fast.
 *
 *   uint seq, uint epoch, uint life, uint tick, u24 x, u24 y
 *   u8 0 (stop) | u8 1, u8 heading | u8 2, and two waypoints of u16 x, u16 y
 */
import { type Intent, type MotionRecord, POSITION_STEPS, STOP, WAYPOINT_STEPS } from "@nearfield/rules";
import type { Point } from "@nearfield/world";
import { WireError } from "./bytes.ts";
import { type Codec, fixed } from "./codec.ts";

function pointOf(axis: Codec<number>): Codec<Point> {
  return {
    write(writer, { x, y }) {
      axis.write(writer, x);
      axis.write(writer, y);
    },
    read: (reader) => ({ x: axis.read(reader), y: axis.read(reader) }),
  };
}

export const coordinate = fixed(3, POSITION_STEPS);
export const point = pointOf(coordinate);
const waypoint = pointOf(fixed(2, WAYPOINT_STEPS));

export const intent: Codec<Intent> = {
  write(writer, value) {
    writer.byte(value.kind === "stop" ? 0 : value.kind === "heading" ? 1 : 2);
    if (value.kind === "heading") writer.byte(value.heading);
    if (value.kind !== "path") return;
    waypoint.write(writer, value.next);
    waypoint.write(writer, value.after);
  },
  read(reader) {
    const kind = reader.byte();
    if (kind === 0) return STOP;
    if (kind === 1) return { kind: "heading", heading: reader.byte() };
    if (kind === 2) return { kind: "path", next: waypoint.read(reader), after: waypoint.read(reader) };
    throw new WireError("unknown intent");
  },
};

export const record: Codec<MotionRecord> = {
  write(writer, value) {
    writer.uint(value.seq);
    writer.uint(value.epoch);
    writer.uint(value.life);
    writer.uint(value.tick);
    coordinate.write(writer, value.x);
    coordinate.write(writer, value.y);
    intent.write(writer, value.intent);
  },
  read: (reader) => ({
    seq: reader.uint(),
    epoch: reader.uint(),
    life: reader.uint(),
    tick: reader.uint(),
    x: coordinate.read(reader),
    y: coordinate.read(reader),
    intent: intent.read(reader),
  }),
};
