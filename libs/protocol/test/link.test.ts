import { createRandom } from "@nearfield/world";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { struct, uint } from "../src/codec.ts";
import { encode, Link, WireError } from "../src/index.ts";

/** Key zero is an event, and this one bulk; any other is a state. */
const BULK = 255;
const note = struct({ key: uint, value: uint });

function pair({ seed = 1, delayMs = 20, loss = 0, scramble = 0, eager = false, trunk = false }) {
  const random = createRandom(seed);
  const links = [new Link(note, 0, { eager, trunk }), new Link(note, 0)];
  const world = { sender: links[0], nowMs: 0, delayMs, loss, received: [], packets: [0, 0] };
  let flying = [];
  world.send = (key, value, gapMs) => {
    const bytes = encode(note, { key, value });
    if (key === 0) links[0].sendEvent(bytes, gapMs);
    else if (key === BULK) links[0].sendBulk(bytes, gapMs);
    else links[0].sendState(key, bytes, gapMs);
  };
  world.run = (ms) => {
    for (const endMs = world.nowMs + ms; world.nowMs < endMs; world.nowMs++) {
      const { nowMs } = world;
      const due = flying.filter(({ atMs }) => atMs <= nowMs);
      flying = flying.filter(({ atMs }) => atMs > nowMs);
      for (const { to, bytes } of due) {
        for (const message of links[to].receive(bytes, nowMs)) world.received.push({ ...message, atMs: nowMs });
      }
      links.forEach((link, from) => {
        if (link.wakeAtMs > nowMs) return;
        link.poll(nowMs, (bytes) => {
          world.packets[from]++;
          for (let copies = random() < scramble ? 2 : 1; copies > 0; copies--) {
            const atMs = nowMs + world.delayMs + (random() < scramble ? random() * 80 : 0);
            if (random() >= world.loss) flying.push({ to: 1 - from, bytes, atMs });
          }
        });
      });
    }
  };
  return world;
}

test("on any network, events and bulk arrive once and in order, and each state ends at its newest and never goes back", () => {
  const network = fc.record({
    seed: fc.nat(),
    delayMs: fc.integer({ min: 1, max: 200 }),
    loss: fc.constantFrom(0, 0.05, 0.3, 0.6),
    scramble: fc.constantFrom(0, 0.3),
    eager: fc.boolean(),
  });
  const keys = [0, 1, 2, 3, BULK];
  const sends = fc.array(fc.tuple(fc.constantFrom(...keys), fc.nat(40)), { minLength: 20, maxLength: 120 });
  fc.assert(
    fc.property(network, sends, (conditions, script) => {
      const world = pair(conditions);
      script.forEach(([key, waitMs], value) => {
        world.send(key, value);
        world.run(waitMs);
      });
      world.loss = 0;
      world.run(4000);
      for (const key of keys) {
        const sent = script.flatMap(([each], value) => (each === key ? [value] : []));
        const got = world.received.filter((message) => message.key === key).map(({ value }) => value);
        if (key === 0 || key === BULK) expect(got).toEqual(sent);
        expect(got).toEqual(got.toSorted((a, b) => a - b));
        expect(got.at(-1)).toBe(sent.at(-1));
      }
    }),
    { seed: 1, numRuns: 80 },
  );
});

test("an idle link sends two keepalives a second, and a clean one sends each message once", () => {
  const world = pair({});
  world.run(10_000);
  expect(world.packets).toEqual([20, 20]);
  for (let value = 0; value < 50; value++) {
    world.send(1, value);
    world.run(130);
  }
  expect(world.received).toHaveLength(50);
  expect(world.sender.roundTripMs).toBeCloseTo(40, 0);
});

test("a lossy link repeats before it could have heard of the loss", () => {
  const world = pair({ delayMs: 100, loss: 0.1 });
  for (let value = 0; value < 700; value++) {
    world.send(0, value);
    world.run(200);
  }
  const delaysMs = world.received.slice(100).map(({ value, atMs }) => atMs - value * 200);
  expect(delaysMs.toSorted((a, b) => a - b)[Math.floor(delaysMs.length * 0.99)]).toBeLessThanOrEqual(150);
});

test("changes that may wait share a packet", () => {
  const world = pair({});
  for (let value = 1; value <= 200; value++) {
    world.send(value, value, 50);
    world.run(5);
  }
  world.run(100);
  expect(world.received).toHaveLength(200);
  expect(world.packets[0]).toBeLessThanOrEqual(22);
});

test("packet and event numbers wrap", () => {
  const world = pair({ delayMs: 2, loss: 0.01 });
  for (let value = 0; value < 70_000; value++) {
    world.send(0, value);
    world.run(1);
  }
  world.run(2000);
  expect(world.packets[0]).toBeGreaterThan(65_536);
  expect(world.received.map(({ value }) => value)).toEqual(Array.from({ length: 70_000 }, (_, value) => value));
});

test("a peer that never answers overflows the link instead of the memory", () => {
  const world = pair({ loss: 1 });
  for (let value = 0; value < 3000; value++) world.send(0, value);
  expect(world.sender.overflowed).toBe(true);
});

test("a broken packet is refused and changes nothing", () => {
  const [sender, receiver] = [new Link(note, 0), new Link(note, 0)];
  sender.sendEvent(encode(note, { key: 0, value: 300 }));
  let packet;
  sender.poll(0, (bytes) => {
    packet = bytes;
  });
  expect(() => receiver.receive(packet.slice(0, -1), 1)).toThrow(WireError);
  expect(() => receiver.receive(new Uint8Array(1201), 1)).toThrow("too large");
  expect(receiver.receive(packet, 1)).toEqual([{ key: 0, value: 300 }]);
});

test("an event does not wait for bulk that was lost before it", () => {
  const world = pair({ loss: 1 });
  world.send(BULK, 1);
  world.run(10);
  world.loss = 0;
  world.send(0, 2);
  world.run(1000);
  expect(world.received.map(({ value }) => value)).toEqual([2, 1]);
  expect(world.received[0].atMs).toBe(30);
});

test("bulk that a link cannot carry costs its oldest messages, and not the link, and an answer passes it", () => {
  const world = pair({});
  for (let value = 0; value < 60_000; value++) world.send(BULK, value);
  for (const value of [1, 2]) world.sender.sendBulk(encode(note, { key: 7, value }), 0, "answer");
  world.run(200);
  expect(world.sender.overflowed).toBe(false);
  expect(world.received[0]).toMatchObject({ key: 7, value: 2 });
  expect(world.received[1].value).toBeGreaterThan(30_000);
});

/** Sends a state every 5 ms, each under its own key as between proxies, and returns the longest that one took. */
function worstDelayMs(world, ms) {
  const fromMs = world.nowMs;
  for (let left = ms; left > 0; left -= 5) {
    world.send(1000 + world.nowMs, world.nowMs, 10);
    world.run(5);
  }
  const arrivedMs = new Map(world.received.toReversed().map(({ value, atMs }) => [value, atMs]));
  const sentMs = Array.from({ length: ms / 5 }, (_, index) => fromMs + index * 5);
  return Math.max(...sentMs.map((atMs) => (arrivedMs.get(atMs) ?? world.nowMs) - atMs));
}

test.each([
  [false, 95],
  [false, 220],
  [true, 220],
])("a path (trunk: %s) whose delay steps up to %i ms is not taken for a full one", (trunk, delayMs) => {
  const world = pair({ trunk });
  worstDelayMs(world, 3000);
  world.delayMs = delayMs;
  worstDelayMs(world, trunk ? 500 : 3500);
  expect(worstDelayMs(world, 2000)).toBeLessThanOrEqual(delayMs + 12);
});

test("a trunk that was idle catches up at once after an outage", () => {
  const world = pair({ trunk: true });
  world.run(3000);
  world.loss = 1;
  worstDelayMs(world, 1000);
  world.loss = 0;
  worstDelayMs(world, 500);
  expect(worstDelayMs(world, 1000)).toBeLessThanOrEqual(32);
});
