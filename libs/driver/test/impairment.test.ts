import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { type Connection, impair } from "../src/index.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function wire() {
  const sent: (number | string)[] = [];
  const inner: Connection = { send: (bytes) => sent.push(bytes[0]), close: (reason) => sent.push(reason) };
  return { inner, sent };
}

test("both directions are delayed, and closing waits for what was sent", () => {
  const { inner, sent } = wire();
  const outer = impair(inner, { delayMs: 150 });
  const received: (number | string)[] = [];
  outer.onMessage = (bytes) => received.push(bytes[0]);
  outer.onClose = (reason) => received.push(reason);

  const reused = Uint8Array.of(1);
  outer.send(reused);
  reused[0] = 2;
  inner.onMessage?.(reused);
  outer.close("done");
  inner.onClose?.("gone");

  vi.advanceTimersByTime(149);
  expect([sent, received]).toEqual([[], []]);
  vi.advanceTimersByTime(1);
  expect(sent).toEqual([1, "done"]);
  expect(received).toEqual([2, "gone"]);
});

test("order holds when the delay shrinks on an open connection", () => {
  const { inner, sent } = wire();
  const impairment = { delayMs: 100 };
  const outer = impair(inner, impairment);
  outer.send(Uint8Array.of(1));
  impairment.delayMs = 0;
  outer.send(Uint8Array.of(2));
  vi.advanceTimersByTime(100);
  outer.send(Uint8Array.of(3));
  expect(sent).toEqual([1, 2, 3]);
});

test("loss drops messages, and never the close", () => {
  const { inner, sent } = wire();
  const rolls = [0.1, 0.9, 0.19];
  const outer = impair(inner, { delayMs: 0, lossShare: 0.2 }, () => rolls.shift() ?? 0);
  for (const byte of [1, 2, 3]) outer.send(Uint8Array.of(byte));
  outer.close("done");
  expect(sent).toEqual([2, "done"]);
});
