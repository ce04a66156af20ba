import { createRandom } from "@nearfield/world";
import { expect, test } from "vitest";
import { estimateDifference, estimateMean } from "../src/statistics.ts";

/** The sleep data of Student (1908), "The probable error of a mean". */
const FIRST = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0, 2];
const SECOND = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4];

test("a paired difference has the textbook interval, whatever the order of the seeds", () => {
  const difference = estimateDifference(new Map([...SECOND.entries()].reverse()), new Map(FIRST.entries()));
  expect(difference?.mean).toBeCloseTo(1.58, 10);
  expect(difference?.low).toBeCloseTo(0.7001, 4);
  expect(difference?.high).toBeCloseTo(2.4599, 4);
});

test("a seed that only one side ran is left out of the difference", () => {
  const values = new Map([5, 7, 100].entries());
  expect(estimateDifference(values, new Map([1, 3].entries()))).toEqual({ n: 2, mean: 4, low: 4, high: 4 });
  expect(estimateDifference(values, new Map([[9, 1]]))).toBeUndefined();
});

test("no value gives no estimate, one gives no interval, and two give a wide one", () => {
  expect(estimateMean([])).toBeUndefined();
  expect(estimateMean([3])).toEqual({ n: 1, mean: 3, low: null, high: null });
  expect(estimateMean([-1, 1])?.high).toBeCloseTo(12.706, 3);
});

test("about 95% of intervals from five runs hold the true mean", () => {
  const random = createRandom(1);
  const bell = (): number => random() + random() + random() + random() - 2;
  const estimates = Array.from({ length: 4000 }, () => estimateMean(Array.from({ length: 5 }, bell)));
  const holding = estimates.filter((estimate) => Number(estimate?.low) < 0 && Number(estimate?.high) > 0);
  expect(Math.abs(holding.length / estimates.length - 0.95)).toBeLessThan(0.015);
});
