import { addressOf } from "@nearfield/protocol";
import { expect, test } from "vitest";
import { Network } from "../src/index.ts";

/** Sends `count` numbered messages, 10 ms apart, and notes what it gets. */
class Counter {
  wakeAtMs = 0;
  got = [];
  sent = 0;
  constructor(count, size = 2) {
    Object.assign(this, { count, size });
  }
  connect(peer) {
    this.peer = peer;
  }
  disconnect() {}
  receive(_from, bytes, nowMs) {
    this.got.push({ number: bytes[0] * 256 + bytes[1], nowMs });
  }
  poll(nowMs) {
    if (nowMs < this.wakeAtMs) return [];
    this.wakeAtMs = this.sent < this.count ? nowMs + 10 : Number.POSITIVE_INFINITY;
    if (this.sent >= this.count) return [];
    const bytes = new Uint8Array(this.size);
    bytes.set([this.sent >> 8, this.sent++ & 255]);
    return [{ kind: "send", to: this.peer, bytes }];
  }
}

function run(role, conditions, { count = 5000, size, seed = 1, clock } = {}) {
  const network = new Network(seed, () => (typeof conditions === "function" ? conditions(network.nowMs) : conditions));
  const receiver = network.add(addressOf(role, 1), new Counter(0), clock);
  network.connect(network.add(addressOf("proxy", 0), new Counter(count, size)), receiver);
  network.runFor(count * 10 + 30_000);
  return receiver.core.got;
}

const numbers = (got) => got.map(({ number }) => number);
const upTo = (count) => Array.from({ length: count }, (_, number) => number);

test("jitter delays datagrams within its bound and keeps their order", () => {
  const got = run("proxy", { delayMs: 50, jitterMs: 30 }, { count: 500 });
  const delays = got.map(({ number, nowMs }) => nowMs - number * 10);
  expect(numbers(got)).toEqual(upTo(500));
  expect(Math.min(...delays)).toBeGreaterThanOrEqual(50);
  expect(Math.max(...delays)).toBeGreaterThan(75);
  expect(Math.max(...delays)).toBeLessThan(80.1);
});

test("burst loss has the share and the run length that were asked for", () => {
  const got = numbers(run("proxy", { delayMs: 5, loss: 0.1, burstPackets: 4 }, { count: 30_000 }));
  const bursts = got.filter((number, index) => index > 0 && number !== got[index - 1] + 1).length;
  expect(1 - got.length / 30_000).toBeCloseTo(0.1, 1.7);
  expect((30_000 - got.length) / bursts).toBeCloseTo(4, 0);
});

test("a share of loss that short bursts cannot reach is still lost", () => {
  expect(1 - run("proxy", { delayMs: 5, loss: 0.9, burstPackets: 2 }).length / 5000).toBeCloseTo(0.9, 1.5);
});

test("datagrams are duplicated and reordered", () => {
  const got = numbers(run("proxy", { delayMs: 5, duplication: 0.1, reordering: 0.1 }));
  expect(got.length / 5000).toBeCloseTo(1.1, 1.5);
  expect(got.filter((number, index) => number < got[index - 1]).length).toBeGreaterThan(200);
});

test("a capped link carries its rate and drops the rest", () => {
  const got = run("proxy", { delayMs: 5, bytesPerS: 50_000 }, { count: 1000, size: 907 });
  expect(got.length).toBeGreaterThan(490);
  expect(got.length).toBeLessThan(520);
});

test("a server's link loses nothing and keeps order, but a loss stalls all behind it", () => {
  const got = run("server", { delayMs: 50, loss: 0.05, reordering: 0.1, duplication: 0.1 });
  expect(numbers(got)).toEqual(upTo(5000));
  expect(got.filter(({ number, nowMs }) => nowMs - number * 10 > 100).length / 5000).toBeGreaterThan(0.25);
});

test("a partition drops datagrams and holds a stream back", () => {
  const conditions = (nowMs) => ({ delayMs: 5, cut: nowMs >= 995 && nowMs < 2995 });
  expect(run("proxy", conditions, { count: 400 })).toHaveLength(200);
  const stream = run("server", conditions, { count: 400 });
  expect(numbers(stream)).toEqual(upTo(400));
  expect(stream[100].nowMs).toBeGreaterThan(3000);
});

test("a host's clock has its own origin and rate", () => {
  const got = run("proxy", { delayMs: 0 }, { count: 1001, clock: { clockOffsetMs: 7000, driftPpm: 1000 } });
  expect(got.at(-1).nowMs).toBeCloseTo(17_010, 0);
});

test("a seed decides every fate", () => {
  const conditions = { delayMs: 5, jitterMs: 20, loss: 0.2 };
  const [first, again, other] = [1, 1, 2].map((seed) => run("proxy", conditions, { count: 200, seed }));
  expect(again).toEqual(first);
  expect(other).not.toEqual(first);
});
