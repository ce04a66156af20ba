import { STOP, Track } from "@nearfield/rules";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { byte, struct } from "../src/codec.ts";
import { decodeAll, encode, Link, lowBitsOf, proxyToClient, recordFrom } from "../src/index.ts";

const mover = { walls: { slide() {} }, stepTiles: 0.16, lapseTicks: 125 };
const place = fc.integer({ min: 40 * 1024, max: 2000 * 1024 }).map((steps) => steps / 1024);
const within = (most) => fc.integer({ min: -most, max: most });

test("a brief record is 9 bytes, and a viewer that has missed a few gets it back exactly", () => {
  const before = fc.record({
    seq: fc.integer({ min: 50, max: 1e6 }),
    tick: fc.integer({ min: 1000, max: 1e8 }),
    x: place,
    y: place,
  });
  fc.assert(
    fc.property(
      before,
      within(5 * 1024),
      within(24 * 1024),
      within(400),
      fc.nat(50),
      (at, moved, off, late, missed) => {
        const first = { ...at, epoch: 3, life: 2, intent: STOP };
        const intent = { kind: "heading", heading: 7 };
        const record = { ...first, seq: at.seq + 2, x: at.x + moved / 1024, y: at.y - moved / 1024, intent };
        const bytes = encode(proxyToClient, {
          type: "heading",
          avatar: 1,
          low: lowBitsOf(record, first, first),
          heading: 7,
        });
        const held = new Track(mover, { ...first, seq: at.seq - missed, x: at.x + off / 1024, y: at.y - off / 1024 });
        expect(bytes).toHaveLength(9);
        expect(recordFrom(decodeAll(proxyToClient, bytes)[0].low, intent, held, at.tick + late)).toEqual(record);
      },
    ),
    { seed: 1, numRuns: 300 },
  );
});

test.each([{ epoch: 1 }, { life: 2 }, { seq: 64 }, { x: 30 }, { tick: 100 }])(
  "a record with %o has no brief form",
  (change) => {
    const before = { seq: 0, epoch: 0, life: 0, tick: 500, x: 9, y: 9, intent: STOP };
    expect(lowBitsOf({ ...before, seq: 2 }, before, before)).toBeDefined();
    expect(lowBitsOf({ ...before, seq: 2, ...change }, before, before)).toBeUndefined();
  },
);

test("a link sends the brief form only on top of a state that is known to have arrived", () => {
  const codec = struct({ value: byte });
  const [sender, receiver] = [new Link(codec, 0), new Link(codec, 0)];
  let nowMs = 0;
  const send = (whole, brief, arrives = true) => {
    const got = [];
    sender.sendState(1, Uint8Array.of(whole), 0, brief && Uint8Array.of(brief));
    sender.poll(++nowMs, (packet) => arrives && got.push(...receiver.receive(packet, nowMs)));
    return got.map(({ value }) => value);
  };
  const acknowledge = () => {
    nowMs += 200;
    receiver.poll(nowMs, (packet) => sender.receive(packet, nowMs));
  };
  send(10, undefined, false);
  expect(send(20, 21)).toEqual([20]);
  acknowledge();
  expect([send(30, 31), send(40, 41)]).toEqual([[31], [41]]);
  acknowledge();
  nowMs += 2000;
  expect(send(50, 51)).toEqual([50]);
});
