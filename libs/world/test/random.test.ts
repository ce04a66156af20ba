import { describe, expect, it } from "vitest";
import { createRandom, hashInts } from "../src/index.ts";

describe("createRandom", () => {
  it("repeats for one seed and differs between seeds", () => {
    const draw = (seed: number) => Array.from({ length: 3 }, createRandom(seed));
    expect(draw(0)).toEqual(draw(0));
    expect(new Set([0, 1, 2, -1, 2 ** 32].flatMap(draw)).size).toBe(15);
  });

  it("fills [0, 1) evenly", () => {
    const tenths = Map.groupBy(Array.from({ length: 20_000 }, createRandom(1)), (value) => Math.floor(value * 10));
    expect([...tenths.keys()].sort()).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 8, 9]);
    for (const values of tenths.values()) expect(Math.abs(values.length - 2000)).toBeLessThan(150);
  });
});

describe("hashInts", () => {
  it("tells apart order, length and neighbouring values", () => {
    const pairs = Array.from({ length: 4096 }, (_, index) => hashInts(index >> 6, index & 63));
    expect(new Set([...pairs, hashInts(0), hashInts(0, 0, 0)]).size).toBe(4098);
  });
});
