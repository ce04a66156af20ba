import { expect, test } from "vitest";
import { activityAt } from "../src/curve.ts";

test("a player's activity is its messages' bytes, without the packets' headers, against those of one who is alone", () => {
  const point = (load, messages, news) => ({ load, messages, payloadBytes: 7 * messages + news, headerBytes: 99 });
  const curve = [point(1, 2, 10), point(41, 4, 30)];
  expect([0, 1, 21, 41].map((inView) => activityAt(curve, inView))).toEqual([1, 1, 2, 3]);
});
