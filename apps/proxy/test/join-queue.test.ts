import { ADMISSION_SAMPLE_MS, type Logger } from "@nearfield/runtime";
import { createRandom } from "@nearfield/world";
import { expect, test } from "vitest";
import { JoinQueue } from "../src/join-queue.ts";

/** A proxy in virtual time, whose share of a core follows from the players that it had half a second before. */
function proxyCosting(costOf: (players: number, nowMs: number) => number) {
  const seen = { players: 0, peakCost: 0, refusals: [] as string[], log: [] as string[] };
  const log = { warn: (_: object, message: string) => seen.log.push(message) } as unknown as Logger;
  const queue: JoinQueue = new JoinQueue((key) => queue.hearOf(key, key === "returning"), log);
  const past = [0, 0];
  let nowMs = 0;
  const arrive = (count: number, key = "newcomer"): void => {
    for (let caller = 0; caller < count; caller++)
      queue.enter(key, nowMs, (refusal) => (refusal ? seen.refusals.push(refusal) : seen.players++));
  };
  const run = (seconds: number, arrivalsPerSample = 0): void => {
    for (const endMs = nowMs + 1000 * seconds; nowMs < endMs; ) {
      arrive(arrivalsPerSample);
      nowMs += ADMISSION_SAMPLE_MS;
      past.push(seen.players);
      const cost = costOf(past.shift() as number, nowMs);
      seen.peakCost = Math.max(seen.peakCost, cost);
      queue.sample(Math.min(1, cost), seen.players, 0, nowMs);
    }
  };
  return { queue, seen, arrive, run };
}

const squareLaw = (capacity: number) => (players: number) => 0.02 + 0.98 * (players / capacity) ** 2;

test.each([100, 200, 1000])("a storm at a proxy with the CPU for %d fills it, and never overfills it", (capacity) => {
  for (let seed = 1; seed <= 20; seed++) {
    const random = createRandom(seed);
    const { seen, run } = proxyCosting((players) => squareLaw(capacity)(players) * (0.9 + 0.2 * random()));
    run(30, 100);
    expect(seen.players).toBeGreaterThan(0.75 * capacity);
    expect(seen.players).toBeLessThan(capacity);
  }
});

test("lulls in its work do not let it overfill", () => {
  const { seen, run } = proxyCosting((players, nowMs) => squareLaw(300)(players) * (nowMs % 2000 < 500 ? 0.4 : 1));
  run(60, 5);
  expect(seen.players).toBeGreaterThan(225);
  // With the lulls, so many take the whole core.
  expect(seen.players).toBeLessThan(325);
});

test("out of CPU, it refuses newcomers at once, says so once, and takes a player who returns", () => {
  const { queue, seen, arrive, run } = proxyCosting(squareLaw(200));
  run(15, 100);
  const { players } = seen;
  seen.refusals.length = 0;
  arrive(3);
  arrive(1, "returning");
  expect([seen.refusals, seen.players, queue.length]).toEqual([Array(3).fill("overloaded"), players + 1, 0]);
  expect(seen.log.filter((line) => line.startsWith("out of CPU"))).toHaveLength(1);
  expect(seen.log.length).toBeLessThan(5);

  seen.players = 100;
  run(3);
  arrive(1);
  expect(seen.players).toBe(101);
  expect(seen.log).toContain("no longer out of CPU; taking newcomers");
});

test("a hundred who come at once to a proxy that is still starting all get in", () => {
  const { seen, arrive, run } = proxyCosting((players, nowMs) => (nowMs <= 1000 ? 1 : squareLaw(400)(players)));
  arrive(100);
  run(3);
  expect(seen).toMatchObject({ players: 100, refusals: [], log: [] });
});

test("a second in which it gets nothing done refuses nobody", () => {
  const paused = (nowMs: number) => nowMs % 10_000 > 9000 || nowMs % 10_000 === 0;
  const { seen, run } = proxyCosting((players, nowMs) => (paused(nowMs) ? 1 : squareLaw(1000)(players)));
  run(62, 2);
  expect(seen).toMatchObject({ players: 496, refusals: [], log: [] });
});

test.each([
  [15, 1],
  [60, 0.9],
])("%d players get in on a machine so noisy that the loop is busy for %d of the time", (players, busy) => {
  const { seen, arrive, run } = proxyCosting(() => busy);
  for (let player = 0; player < players; player++) {
    run(5);
    arrive(1);
  }
  expect(seen).toMatchObject({ players, refusals: [], log: [] });
});

test("a machine that twenty players saturate refuses the next", () => {
  const { seen, arrive, run } = proxyCosting(() => 1);
  arrive(20);
  run(5);
  arrive(1);
  expect(seen.refusals).toEqual(["overloaded"]);
});

test("a world that is out of CPU closes an idle proxy to newcomers alone, and one that is away does not", () => {
  const { queue, seen, arrive, run } = proxyCosting(() => 0.05);
  queue.hearLoad({ vacancies: 0, overloaded: true });
  arrive(1);
  arrive(1, "returning");
  expect(seen).toMatchObject({ players: 1, refusals: ["world_overloaded"] });
  queue.hearLoad(undefined);
  run(1, 1);
  expect(seen.players).toBe(5);
});

test("the queue is bounded in length and in time, and a returning player passes it", () => {
  const { queue, seen, arrive, run } = proxyCosting(() => 0.05);
  queue.hearLoad({ vacancies: 0, overloaded: false });
  arrive(1000);
  arrive(1, "returning");
  expect([queue.length, seen.players]).toEqual([128, 1]);
  run(2.5);
  expect([queue.length, seen.refusals]).toEqual([0, Array(1000).fill("join_queue")]);
});
