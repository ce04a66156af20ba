import * as fc from "fast-check";
import { expect, test } from "vitest";
import { distance, STOP, Track } from "../src/index.ts";
import { heading, record, yard } from "./yard.ts";

test("a heading walks four tiles a second, and lapses after five seconds", () => {
  const track = new Track(yard, record({ x: 0.5, y: 9.5, intent: heading(0) }));
  expect(track.positionAt(125).x).toBeCloseTo(4.5, 1);
  expect(track.positionAt(1000).x).toBeCloseTo(20.5, 1);
  expect(track.intentAt(1000)).toEqual(STOP);
});

test("a path turns at its first waypoint without a pause and ends at its second", () => {
  const intent = { kind: "path", next: { x: 8.5, y: 7.5 }, after: { x: 8.5, y: 9.5 } };
  const track = new Track(yard, record({ intent }));
  expect(track.positionAt(124).y).toBeCloseTo(9.34, 1);
  expect(track.positionAt(126)).toEqual({ x: 8.5, y: 9.5 });
  expect(track.intentAt(105)).toEqual(intent);
  expect(track.intentAt(120).next).toEqual(intent.after);
});

test("a base moves the intents that were made before their client heard of it", () => {
  const track = new Track(yard, record({ intent: heading(0) }));
  track.add(record({ seq: 2, tick: 110, ...track.positionAt(110) }));
  track.add(record({ epoch: 1, tick: 105, x: 6.5, y: 8.5, intent: heading(0) }));
  expect(track.positionAt(200).y).toBe(8.5);
  expect(track.positionAt(200).x).toBeCloseTo(7.3, 1);
});

test("death drops the intents of the life before", () => {
  const track = new Track(yard, record({}));
  track.add(record({ epoch: 1, life: 1, tick: 105 }));
  track.add(record({ seq: 2, tick: 110, intent: heading(0) }));
  expect(track.positionAt(200)).toEqual({ x: 6.5, y: 7.5 });
});

test("a death that is heard of after the past is forgotten still stands", () => {
  const track = new Track(yard, record({}));
  for (let seq = 2; seq < 60; seq += 2) track.add(record({ seq, tick: 100 + seq }));
  track.forgetBefore(1000);
  expect(track.add(record({ seq: 3, tick: 103 }))).toBe(false);
  track.add(record({ seq: 4, epoch: 1, life: 1, tick: 105, x: 3.5 }));
  expect(track.newest).toMatchObject({ life: 1, x: 3.5 });
});

const history = fc.array(
  fc.record({ wait: fc.nat(12), heading: fc.nat(255), base: fc.option(fc.nat(6), { freq: 2, nil: undefined }) }),
  { minLength: 1, maxLength: 12 },
);

/** A client's intents, made in ignorance of the bases that a server puts between them. */
function recordsOf(steps) {
  const client = new Track(yard, record({}));
  const records = [];
  let tick = 100;
  let epoch = 0;
  steps.forEach((step, index) => {
    tick += step.wait;
    const seq = 2 * (index + 1);
    const intent = heading(step.heading);
    records.push(record({ seq, tick, intent, ...client.positionAt(tick) }));
    client.add(records.at(-1));
    if (step.base !== undefined)
      records.push(record({ seq, tick, intent, epoch: ++epoch, x: 14.5 + step.base, y: 6.5 }));
  });
  return records;
}

test("holders agree on every position, whatever the order and however often records arrive", () => {
  const shuffled = history.map(recordsOf).chain((records) => {
    const twice = [...records, ...records];
    return fc.tuple(fc.constant(records), fc.shuffledSubarray(twice, { minLength: twice.length }));
  });
  fc.assert(
    fc.property(shuffled, ([records, arrivals]) => {
      const [inOrder, anyOrder] = [records, arrivals].map((list) => {
        const track = new Track(yard, record({}));
        for (const each of list) track.add(each);
        return track;
      });
      for (let tick = 100; tick < 300; tick += 3) expect(anyOrder.positionAt(tick)).toEqual(inOrder.positionAt(tick));
    }),
    { seed: 1, numRuns: 150 },
  );
});

test("the past reads the same as it did when it was the present, and never shows a wall or a sprint", () => {
  fc.assert(
    fc.property(history, (steps) => {
      const track = new Track(yard, record({}));
      for (const each of recordsOf(steps.map((step) => ({ ...step, base: undefined })))) track.add(each);
      const forward = Array.from({ length: 200 }, (_, offset) => track.positionAt(100 + offset));
      for (let offset = 199; offset > 0; offset -= 7) {
        expect(track.positionAt(100 + offset)).toEqual(forward[offset]);
        expect(yard.walls.fits(forward[offset].x, forward[offset].y)).toBe(true);
        expect(distance(forward[offset], forward[offset - 1])).toBeLessThan(0.162);
      }
    }),
    { seed: 2, numRuns: 60 },
  );
});

test("a holder that lacks an intent passes on no position that it worked out without it", () => {
  const whole = new Track(yard, record({}));
  const walk = record({ seq: 2, tick: 105, intent: heading(0) });
  whole.add(walk);
  const stop = record({ seq: 4, tick: 120, ...whole.positionAt(120) });
  whole.add(stop);
  const lacking = new Track(yard, record({ epoch: 512 }));
  lacking.add(stop);
  for (const each of lacking.since(130)) whole.add(each);
  expect(whole.positionAt(130)).toEqual({ x: stop.x, y: stop.y });
});
