import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Reader } from "../src/bytes.ts";
import {
  ClockFollower,
  clientToProxy,
  decodeAll,
  encode,
  fromMatch,
  fromServer,
  proxyToClient,
  proxyToProxy,
  proxyToServer,
  replicaToReplica,
  toMatch,
  WireError,
} from "../src/index.ts";

const codecs = {
  clientToProxy,
  proxyToClient,
  proxyToProxy,
  proxyToServer,
  fromServer,
  toMatch,
  fromMatch,
  replicaToReplica,
};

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

test.each(Object.entries(codecs))(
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
