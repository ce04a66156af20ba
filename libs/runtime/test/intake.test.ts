import { setImmediate as nextTurn } from "node:timers/promises";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import type { Connection } from "../src/connection.ts";
import { Intake } from "../src/intake.ts";

beforeEach(() => void vi.useFakeTimers({ toFake: ["performance"] }));
afterEach(() => void vi.useRealTimers());

/** Returns a function that offers a burst, and says how much of it was read. */
function reader(intake: Intake, costMs: number): (datagrams: number) => number {
  const inner: Connection = { send: () => {}, close: () => {} };
  let read = 0;
  intake.limit(inner).onMessage = () => {
    read++;
    vi.advanceTimersByTime(costMs);
  };
  return (datagrams) => {
    read = 0;
    for (let left = datagrams; left > 0; left--) inner.onMessage?.(Uint8Array.of(1));
    return read;
  };
}

test("a process that keeps up loses nothing of a burst", () => {
  expect(reader(new Intake(), 0)(500)).toBe(500);
});

test("a slow process ends its turn, starves no connection, and starts the next turn afresh", async () => {
  const intake = new Intake();
  const [first, last] = [reader(intake, 1), reader(intake, 1)];
  expect(first(500)).toBeLessThan(50);
  expect(last(500)).toBe(4);
  await nextTurn();
  expect(last(30)).toBe(30);
});
