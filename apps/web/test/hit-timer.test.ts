import { expect, test } from "vitest";
import { HitTimer } from "../src/play/hit-timer.ts";

test("a hit is timed from its own attack, though a later one is on its way", () => {
  const timer = new HitTimer(40);
  timer.attacked(1010);
  timer.attacked(1810);
  timer.hit(7, 1850);
  expect(timer.delayMs).toBeUndefined();
  timer.hit(26, 1900);
  expect(timer.delayMs).toBe(890);
});
