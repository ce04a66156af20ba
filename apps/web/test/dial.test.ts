import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { DIAL_TIMEOUT_MS, dial, FALLBACK_AFTER_MS } from "../src/play/net/dial.ts";
import type { Listener, Opener, TransportName } from "../src/play/net/transports.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function dialled(overrides: Partial<Record<TransportName, Opener>> = {}) {
  const log: string[] = [];
  const ends: Partial<Record<TransportName, Listener>> = {};
  const opener =
    (name: TransportName): Opener =>
    (_, listener) => {
      ends[name] = listener;
      return { name, send() {}, close: () => void log.push(`close ${name}`) };
    };
  const hangUp = dial(
    { url: "http://127.0.0.1", ticket: "ticket" },
    { webrtc: opener("webrtc"), websocket: opener("websocket"), ...overrides },
    {
      opened: ({ name }) => log.push(`use ${name}`),
      received: (bytes) => log.push(`got ${bytes[0]}`),
      ended: (noRoom) => log.push(noRoom ?? "ended"),
    },
  );
  return { log, ends, hangUp };
}

test("no WebSocket is opened where WebRTC works", () => {
  const { log, ends } = dialled();
  ends.webrtc?.opened();
  vi.advanceTimersByTime(DIAL_TIMEOUT_MS);
  expect(ends.websocket).toBeUndefined();
  expect(log).toEqual(["use webrtc"]);
});

test("a silent WebRTC is joined by a WebSocket, and given up later", () => {
  const { log, ends } = dialled();
  vi.advanceTimersByTime(FALLBACK_AFTER_MS);
  ends.websocket?.opened();
  vi.advanceTimersByTime(DIAL_TIMEOUT_MS);
  expect(log).toEqual(["use websocket", "close webrtc"]);
});

test("a slow WebRTC takes over from the WebSocket, whose last words are ignored", () => {
  const { log, ends } = dialled();
  vi.advanceTimersByTime(FALLBACK_AFTER_MS);
  ends.websocket?.opened();
  ends.webrtc?.opened();
  ends.websocket?.received(Uint8Array.of(1));
  ends.websocket?.closed();
  ends.webrtc?.received(Uint8Array.of(2));
  expect(log).toEqual(["use websocket", "close websocket", "use webrtc", "got 2"]);
});

test("a browser without WebRTC falls back at once", async () => {
  const { ends } = dialled({
    webrtc() {
      throw new Error("No WebRTC support");
    },
  });
  await Promise.resolve();
  expect(ends.websocket).toBeDefined();
});

test("a full proxy is reported once, and not tried over WebSocket", () => {
  const { log, ends } = dialled();
  ends.webrtc?.closed("full");
  ends.webrtc?.closed();
  vi.advanceTimersByTime(DIAL_TIMEOUT_MS);
  expect(ends.websocket).toBeUndefined();
  expect(log).toEqual(["close webrtc", "full"]);
});

test("a proxy that never answers ends the attempt", () => {
  const { log } = dialled();
  vi.advanceTimersByTime(DIAL_TIMEOUT_MS);
  expect(log).toEqual(["close webrtc", "close websocket", "ended"]);
});

test("nothing is reported after hanging up", () => {
  const { log, ends, hangUp } = dialled();
  hangUp();
  ends.webrtc?.opened();
  vi.advanceTimersByTime(DIAL_TIMEOUT_MS);
  expect(log).toEqual(["close webrtc"]);
});

test("a WebSocket that opens only to be told that the proxy is busy passes that on", () => {
  const { log, ends } = dialled();
  vi.advanceTimersByTime(FALLBACK_AFTER_MS);
  ends.websocket?.opened();
  ends.websocket?.closed("busy");
  expect(log).toEqual(["use websocket", "close websocket", "close webrtc", "busy"]);
});
