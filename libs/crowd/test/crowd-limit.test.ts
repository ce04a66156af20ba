import { createLog } from "@nearfield/runtime";
import { expect, test } from "vitest";
import { CrowdLimit } from "../src/crowd-limit.ts";

/** 900 bots are asked for, in a world that refuses more than `capacity` players and a process that can run `ownCapacity`. */
function crowdIn(capacity: number, ownCapacity: number) {
  const limit = new CrowdLimit(createLog("test", "silent"));
  const crowd = { bots: 0, people: 0, capacity };
  let refused = false;
  let nowMs = 0;
  /** Returns the crowd's size after each review. */
  const run = (seconds: number): number[] =>
    Array.from({ length: 4 * seconds }, () => {
      nowMs += 250;
      limit.own.sample(Math.min(1, (crowd.bots / ownCapacity) ** 2), crowd.bots);
      const wanted = Math.min(crowd.bots + 50, limit.review({ ...crowd, asked: 900, refused }, nowMs));
      refused = wanted + crowd.people > crowd.capacity;
      crowd.bots = Math.min(wanted, crowd.capacity - crowd.people);
      return crowd.bots;
    });
  return { crowd, run };
}

test("with CPU to spare there are as many bots as asked", () => {
  expect(crowdIn(5000, 5000).run(10).at(-1)).toBe(900);
});

test.each([
  [300, 5000],
  [5000, 350],
])(
  "with capacity for %d in the world and %d in their process, bots settle and leave some for people",
  (capacity, ownCapacity) => {
    const { run } = crowdIn(capacity, ownCapacity);
    run(20);
    const sizes = run(600);
    expect(Math.min(...sizes)).toBeGreaterThan(240);
    expect(Math.max(...sizes)).toBeLessThan(310);
    expect(sizes.filter((bots) => bots >= 300).length / sizes.length).toBeLessThan(0.1);
  },
);

test("a bot leaves for each person who comes, and bots come back once there is CPU", () => {
  const { crowd, run } = crowdIn(300, 5000);
  run(5);
  const { bots } = crowd;
  crowd.people = 10;
  expect(run(1).at(-1)).toBe(bots - 10);
  crowd.capacity = 5000;
  expect(run(2000).at(-1)).toBe(900);
});
