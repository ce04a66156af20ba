import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Reader } from "../src/bytes.ts";
import {
  ClockFollower,
  clientToProxy,
  decodeAll,
  encode,
  FRAME_LIMIT_BYTES,
  int,
  PACKET_LIMIT_BYTES,
  text,
  WireError,
} from "../src/index.ts";
import { largest, shapesOf, TABLES } from "./shapes.ts";

/** What a packet's longest header and its footer leave. */
const MESSAGE_BYTES = PACKET_LIMIT_BYTES - 40;

function numbersIn(value) {
  if (typeof value === "number") return [value];
  return typeof value === "object" ? Object.values(value).flatMap(numbersIn) : [];
}

// Mostly small bytes, so that many inputs get past the tags and lengths.
const bytes = fc.array(fc.oneof(fc.nat(2), fc.nat(2), fc.nat(24), fc.nat(255)), {
  minLength: 1,
  maxLength: 80,
  size: "max",
});

test.each(Object.entries(TABLES))(
  "%s reads any bytes as a finite message that it can write again, or refuses",
  (_, codec) => {
    let read = 0;
    fc.assert(
      fc.property(bytes, (input) => {
        let message;
        try {
          message = codec.read(new Reader(Uint8Array.from(input)));
        } catch (error) {
          expect(error).toBeInstanceOf(WireError);
          return;
        }
        read++;
        expect(numbersIn(message).every(Number.isFinite)).toBe(true);
        expect(decodeAll(codec, encode(codec, message))).toEqual([message]);
      }),
      { seed: 1, numRuns: 1500 },
    );
    expect(read).toBeGreaterThan(100);
  },
);

test.each(Object.entries(TABLES))("%s can read whatever it writes, within a packet or a frame", (name, codec) => {
  const limitBytes = name === "proxyToClient" || name === "replicaToReplica" ? MESSAGE_BYTES : FRAME_LIMIT_BYTES;
  for (const [kind, shapes] of shapesOf(codec)) {
    for (const number of [-1, 0.5, Number.NaN, 2 ** 53, -(2 ** 53), Number.POSITIVE_INFINITY]) {
      const [written] = shapes
        .map((shape) => encode(codec, largest(shape, number)))
        .sort((a, b) => b.length - a.length);
      expect(written.length, kind).toBeLessThanOrEqual(limitBytes);
      const messages = decodeAll(codec, written);
      expect(messages, kind).toHaveLength(1);
      expect(Buffer.from(encode(codec, messages[0])).equals(written), kind).toBe(true);
    }
  }
});

test("a text is UTF-8 within its limit, and is passed on as it came", () => {
  const codec = text(3);
  const read = (...bytes) => decodeAll(codec, Uint8Array.of(bytes.length, ...bytes))[0];
  expect(() => read(0xff)).toThrow("not UTF-8");
  expect(() => read(0xed, 0xa0, 0x80)).toThrow("not UTF-8");
  expect(() => read(...Buffer.from("four"))).toThrow("too long");
  expect(read(...Buffer.from("\ufeff😀😀"))).toBe("\ufeff😀😀");
  expect(decodeAll(codec, encode(codec, "a😀😀😀"))).toEqual(["a😀😀"]);
});

test("a signed number keeps its sign at either end of its range", () => {
  const again = (value) => decodeAll(int, encode(int, value))[0];
  expect([again(2 ** 60), again(-(2 ** 60))]).toEqual([2 ** 52 - 1, -(2 ** 52)]);
});

test("a message that could not be written leaves nothing in the next", () => {
  expect(() => encode(clientToProxy, { type: "mark" })).toThrow();
  expect(decodeAll(clientToProxy, encode(clientToProxy, { type: "leave" }))).toEqual([{ type: "leave" }]);
});

test("a turn takes 15 bytes, and carries its position exactly", () => {
  const intent = { kind: "heading", heading: 200 };
  const message = {
    type: "record",
    record: { seq: 90, epoch: 3, life: 0, tick: 20_000, x: 2047 + 1023 / 1024, y: 0.5, intent },
  };
  const encoded = encode(clientToProxy, message);
  expect(encoded).toHaveLength(15);
  expect(decodeAll(clientToProxy, encoded)).toEqual([message]);
});

test("a follower finds the match clock through queueing, and slews rather than jumps", () => {
  const clock = new ClockFollower();
  const trueMs = (localMs) => localMs + 50_000;
  let lastMs = 0;
  for (let nowMs = 0; nowMs < 6000; nowMs += 10) {
    const queuedMs = nowMs % 2000 === 1500 ? 0 : 160;
    if (nowMs % 500 === 0) clock.observe(trueMs(nowMs - 30 - queuedMs), 60 + queuedMs, nowMs);
    if (nowMs > 0) expect(Math.abs(clock.matchMs(nowMs) - lastMs - 10)).toBeLessThanOrEqual(1.0001);
    lastMs = clock.matchMs(nowMs);
  }
  expect(clock.matchMs(6000)).toBeCloseTo(trueMs(6000), 3);
});
