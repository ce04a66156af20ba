import { STOP, Track } from "@nearfield/rules";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { byte, struct } from "../src/codec.ts";
import { decodeAll, deltaOf, encode, Link, proxyToClient, recordFrom } from "../src/index.ts";

const slide = (x, y, dx, dy, out) => Object.assign(out, { x: x + dx, y: y + dy });
const mover = { walls: { slide }, stepTiles: 0.16, lapseTicks: 125 };
const place = fc.integer({ min: 40 * 1024, max: 2000 * 1024 }).map((steps) => steps / 1024);

test("a brief record is 5 bytes, and only a viewer that holds the one before gets it back, exactly", () => {
  const start = fc.record({
    seq: fc.nat(1e4).map((laps) => laps * 64 + 9),
    tick: fc.nat(1e8),
    x: place,
    y: place,
    intent: fc.record({ kind: fc.constant("heading"), heading: fc.nat(255) }),
  });
  fc.assert(
    fc.property(start, fc.nat(255), (at, afterTicks) => {
      const before = { ...at, epoch: 3, life: 2 };
      const tick = at.tick + afterTicks;
      const reached = new Track(mover, before).positionAt(tick);
      const intent = { kind: "heading", heading: 7 };
      const record = { ...before, ...reached, seq: at.seq + 2, tick, intent };
      const delta = deltaOf(record, before, reached);
      const bytes = encode(proxyToClient, { type: "heading", avatar: 1, delta, heading: 7 });
      const readOn = (held) => recordFrom(decodeAll(proxyToClient, bytes)[0].delta, intent, new Track(mover, held));
      expect(bytes).toHaveLength(5);
      expect(readOn(before)).toEqual(record);
      expect(readOn({ ...before, seq: at.seq - 2 })).toBeUndefined();
      expect(readOn({ ...before, epoch: 2 })).toBeUndefined();
    }),
    { seed: 1, numRuns: 300 },
  );
});

test.each([{ epoch: 1 }, { life: 2 }, { seq: 4 }, { x: 9.001 }, { tick: 499 }, { tick: 756 }])(
  "a record with %o has no brief form",
  (change) => {
    const before = { seq: 0, epoch: 0, life: 0, tick: 500, x: 9, y: 9, intent: STOP };
    expect(deltaOf({ ...before, seq: 2 }, before, before)).toBeDefined();
    expect(deltaOf({ ...before, seq: 2, ...change }, before, before)).toBeUndefined();
  },
);

test("one record in 32 goes whole", () => {
  const at = (seq) => ({ seq, epoch: 0, life: 0, tick: 500, x: 9, y: 9, intent: STOP });
  const whole = Array.from({ length: 64 }, (_, turn) => !deltaOf(at(2 * turn + 3), at(2 * turn + 1), at(0)));
  expect(whole.filter(Boolean)).toHaveLength(2);
});

test("whatever is lost, a receiver that builds each brief state on the one before ends with the newest", () => {
  const codec = struct({ brief: byte, value: byte });
  const step = fc.record({ changes: fc.nat(3), waitMs: fc.nat(300), fate: fc.nat(15) });
  let built = 0;
  let passedOver = 0;
  fc.assert(
    fc.property(fc.array(step, { minLength: 1, maxLength: 40, size: "max" }), (steps) => {
      const [sender, receiver] = [new Link(codec, 0), new Link(codec, 0)];
      let [nowMs, newest, held] = [0, 0, 0];
      const hear = (packet) => {
        for (const { brief, value } of receiver.receive(packet, nowMs)) {
          if (!brief) held = value;
          else if (value === held + 1) [held, built] = [value, built + 1];
          else passedOver++;
        }
      };
      const quiet = Array.from({ length: 8 }, () => ({ changes: 0, waitMs: 250, fate: 2 }));
      for (const { changes, waitMs, fate } of [...steps, ...quiet]) {
        nowMs += waitMs;
        for (let left = changes; left > 0; left--) {
          newest++;
          sender.sendState(1, Uint8Array.of(0, newest, 0, newest, 0, newest), 0, Uint8Array.of(1, newest));
        }
        sender.poll(nowMs, (packet) => fate !== 0 && hear(packet));
        receiver.poll(nowMs, (packet) => fate !== 1 && sender.receive(packet, nowMs));
      }
      expect(held).toBe(newest);
    }),
    { seed: 1, numRuns: 1000 },
  );
  expect(Math.min(built, passedOver)).toBeGreaterThan(50);
});
