import { expect, test } from "vitest";
import { pairOf, Trust } from "../src/trust.ts";

test("a few hits that are taken back cost nothing, and four at once a time out for that pair alone", () => {
  const trust = new Trust();
  for (let atMs = 0; atMs < 200_000; atMs += 10_000) trust.debit(pairOf(0, 1), "hit", atMs);
  expect(trust.believes(pairOf(0, 1), 190_000)).toBe(true);
  for (let hit = 0; hit < 4; hit++) trust.debit(pairOf(0, 1), "hit", 300_000);
  expect([pairOf(1, 0), pairOf(0, 2), pairOf(1, 1)].map((pair) => trust.believes(pair, 300_000))).toEqual([
    false,
    true,
    true,
  ]);
});

test("a time out doubles while the lies go on, and is short again after a long peace", () => {
  const trust = new Trust();
  let nowMs = 0;
  const timeOutMs = () => {
    const fromMs = nowMs;
    trust.debit(0, "death", nowMs);
    while (!trust.believes(0, nowMs)) nowMs += 1000;
    return nowMs - fromMs;
  };
  expect([timeOutMs(), timeOutMs(), timeOutMs()]).toEqual([10_000, 20_000, 40_000]);
  nowMs += 200_000;
  expect(timeOutMs()).toBe(10_000);
});
