import { expect, test } from "vitest";
import { AddressGuard, type AddressLimits, type Pass } from "../src/address-guard.ts";
import { EVERYWHERE, LOOPBACK } from "../src/ranges.ts";

const DEFAULT_LIMITS = {
  allow: EVERYWHERE,
  unlimited: LOOPBACK,
  connectionsPerAddress: 32,
  handshakesPerAddress: 8,
  attemptsPerMinute: 120,
};

function guardWith(limits: Partial<AddressLimits>): AddressGuard {
  return new AddressGuard({ ...DEFAULT_LIMITS, ...limits });
}

test("a released place is given back once, however often it is released", () => {
  const guard = guardWith({ connectionsPerAddress: 2 });
  const first = guard.enter("192.0.2.1", "socket", 0) as Pass;
  guard.enter("192.0.2.1", "handshake", 0);
  expect(guard.enter("192.0.2.1", "socket", 0)).toBe("address_connections");
  expect(guard.enter("192.0.2.2", "socket", 0)).toBeTypeOf("object");
  first.release();
  first.release();
  expect(guard.enter("192.0.2.1", "socket", 0)).toBeTypeOf("object");
  expect(guard.enter("192.0.2.1", "socket", 0)).toBe("address_connections");
});

test("an unfinished handshake keeps out another, but not the WebSocket that a page falls back to", () => {
  const guard = guardWith({ handshakesPerAddress: 1 });
  const first = guard.enter("192.0.2.1", "handshake", 0) as Pass;
  expect(guard.enter("192.0.2.1", "handshake", 0)).toBe("address_handshakes");
  expect(guard.enter("192.0.2.1", "socket", 0)).toBeTypeOf("object");
  first.opened();
  expect(guard.enter("192.0.2.1", "handshake", 0)).toBeTypeOf("object");
});

test("attempts count after their connections have closed, and come back with time", () => {
  const guard = guardWith({ attemptsPerMinute: 2 });
  for (const _ of [1, 2]) (guard.enter("192.0.2.1", "socket", 0) as Pass).release();
  expect(guard.enter("192.0.2.1", "socket", 29_000)).toBe("address_rate");
  expect(guard.enter("192.0.2.1", "socket", 31_000)).toBeTypeOf("object");
});

test.each([
  ["2001:db8:0:1::1", "2001:DB8:0:1:ffff::2", true],
  ["2001:db8:0:1::1", "2001:db8:0:2::1", false],
  ["192.0.2.1", "::ffff:192.0.2.1", true],
  ["::ffff:192.0.2.1", "::ffff:192.0.2.2", false],
  ["fe80::1%eth0.5", "fe80::2", true],
  ["127.0.0.1", "127.0.0.1", false],
])("%s and %s share a limit: %s", (first, second, shared) => {
  const guard = guardWith({ connectionsPerAddress: 1 });
  guard.enter(first, "socket", 0);
  expect(guard.enter(second, "socket", 0) === "address_connections").toBe(shared);
});

test("only addresses in the allowed ranges get in", () => {
  const guard = guardWith({ allow: ["192.0.2.0/24", "2001:db8::/32"] });
  const inside = ["192.0.2.9", "::ffff:192.0.2.9", "2001:db8::9"];
  const outside = ["198.51.100.1", "2001:db9::1", "127.0.0.1", "unknown", ""];
  expect([...inside, ...outside].filter((address) => guard.enter(address, "socket", 0) !== "not_allowed")).toEqual(
    inside,
  );
});
