import type { Conditions } from "@nearfield/netsim";
import { createRandom } from "@nearfield/world";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { type Connection, FRAME_BACKLOG_BYTES, FRAME_LIMIT_BYTES } from "../src/connection.ts";
import { impair, PERFECT } from "../src/impairment.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const BYTES = Array.from({ length: 250 }, (_, byte) => byte);

function rig(outward: Conditions, { inward = outward, reliable = false } = {}) {
  const sent: (number | string)[] = [];
  const received: (number | string)[] = [];
  const route = { outward, inward };
  const inner: Connection = { send: (bytes) => sent.push(bytes[0]), close: (reason) => sent.push(reason) };
  const outer = impair(inner, { route: () => route, reliable, random: createRandom(1) });
  outer.onMessage = (bytes) => received.push(bytes[0]);
  outer.onClose = (reason) => received.push(reason);
  const sendAll = (): void => {
    for (const byte of BYTES) {
      outer.send(Uint8Array.of(byte));
      vi.advanceTimersByTime(5);
    }
    vi.runAllTimers();
  };
  return { inner, outer, route, sent, received, sendAll };
}

test("each direction has its own delay, and closing waits for what was sent", () => {
  const { inner, outer, sent, received } = rig({ delayMs: 100 }, { inward: { delayMs: 150 } });
  const reused = Uint8Array.of(1);
  outer.send(reused);
  reused[0] = 2;
  inner.onMessage?.(reused);
  outer.close("done");

  vi.advanceTimersByTime(99);
  expect([sent, received]).toEqual([[], []]);
  vi.advanceTimersByTime(1);
  expect([sent, received]).toEqual([[1, "done"], []]);
  inner.onClose?.("gone");
  vi.advanceTimersByTime(50);
  expect(received).toEqual([2]);
  vi.advanceTimersByTime(100);
  expect(received).toEqual([2, "gone"]);
});

test("a perfect route needs no timer, and order holds when an open connection becomes one", () => {
  const { outer, route, sent } = rig({ delayMs: 100 });
  outer.send(Uint8Array.of(1));
  route.outward = PERFECT;
  outer.send(Uint8Array.of(2));
  vi.advanceTimersByTime(100);
  outer.send(Uint8Array.of(3));
  expect(sent).toEqual([1, 2, 3]);
});

test("loss drops its share of datagrams, and never the close", () => {
  const { outer, route, sent, sendAll } = rig({ delayMs: 10, loss: 0.2 });
  sendAll();
  expect(sent.length / BYTES.length).toBeCloseTo(0.8, 1);
  route.outward = { delayMs: 0, loss: 1 };
  outer.close("done");
  expect(sent.at(-1)).toBe("done");
});

test("datagrams are repeated and overtaken", () => {
  const { sent, sendAll } = rig({ delayMs: 10, duplication: 0.2, reordering: 0.2 });
  sendAll();
  expect(sent.length).toBeGreaterThan(BYTES.length);
  expect([...new Set(sent)]).not.toEqual(BYTES);
  expect(new Set(sent)).toEqual(new Set(BYTES));
});

test("a stream arrives whole and in order on any network", () => {
  const conditions = { delayMs: 40, jitterMs: 30, loss: 0.3, burstPackets: 3, duplication: 0.2, reordering: 0.2 };
  const { sent, sendAll } = rig(conditions, { reliable: true });
  sendAll();
  expect(sent).toEqual(BYTES);
});

test("a lost message stalls a stream until it is sent again", () => {
  const { outer, route, sent } = rig({ delayMs: 50, loss: 1 }, { reliable: true });
  outer.send(Uint8Array.of(1));
  route.outward = { delayMs: 50 };
  outer.send(Uint8Array.of(2));
  vi.advanceTimersByTime(349);
  expect(sent).toEqual([]);
  vi.advanceTimersByTime(1);
  expect(sent).toEqual([1, 2]);
});

test("a stream that gets nothing through is cut before it fills the memory", async () => {
  const { outer, sent, received } = rig({ delayMs: 5, loss: 1 }, { reliable: true });
  const frame = new Uint8Array(FRAME_LIMIT_BYTES);
  for (let bytes = 0; bytes < 2 * FRAME_BACKLOG_BYTES; bytes += frame.length) outer.send(frame);
  await vi.runAllTimersAsync();
  expect([sent, received]).toEqual([[expect.stringContaining("too much")], [expect.stringContaining("too much")]]);
});
