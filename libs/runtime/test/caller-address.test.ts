import { expect, test, vi } from "vitest";
import { AddressGuard } from "../src/address-guard.ts";
import { addressReader } from "../src/caller-address.ts";
import { EVERYWHERE, forwardedBy, LOOPBACK, sourceOf } from "../src/ranges.ts";

const PLAYER = { "x-forwarded-for": "192.0.2.1" };

function reader(trusted?: string[]) {
  const log = { warn: vi.fn() };
  const read = addressReader({ host: "203.0.113.7", trusted, setting: "--trust-proxy", log });
  return {
    read: (remoteAddress: string, headers: object = PLAYER) => read({ socket: { remoteAddress }, headers }),
    warnings: () => log.warn.mock.calls.map(([, message]) => message),
  };
}

test.each([
  [undefined, "127.0.0.1", PLAYER, forwardedBy("127.0.0.1"), 1],
  [undefined, "::ffff:127.0.0.1", { forwarded: "for=192.0.2.1" }, forwardedBy("127.0.0.1"), 1],
  [undefined, "203.0.113.7", PLAYER, forwardedBy("203.0.113.7"), 1],
  [undefined, "10.0.0.1", PLAYER, forwardedBy("10.0.0.1"), 1],
  [undefined, "198.51.100.1", PLAYER, "198.51.100.1", 1],
  [undefined, "127.0.0.1", {}, "127.0.0.1", 0],
  [["none"], "127.0.0.1", PLAYER, forwardedBy("127.0.0.1"), 1],
  [["none"], "10.0.0.1", PLAYER, "10.0.0.1", 1],
  [["loopback"], "127.0.0.1", { "x-forwarded-for": "127.0.0.1, 192.0.2.1" }, "192.0.2.1", 0],
  [["loopback"], "127.0.0.1", { "x-real-ip": "192.0.2.1" }, forwardedBy("127.0.0.1"), 1],
  [["loopback,uniquelocal"], "10.0.0.1", PLAYER, "192.0.2.1", 0],
  [["0.0.0.0/0"], "::ffff:198.51.100.1", PLAYER, "192.0.2.1", 0],
])("trusting %j, a call from %s with %j is at %s, with %i warnings", (trusted, peer, headers, address, count) => {
  const { read, warnings } = reader(trusted);
  expect([read(peer, headers), read(peer, headers)]).toEqual([address, address]);
  expect(warnings()).toHaveLength(count);
});

test("a stranger's header does not use up the warning that names the real reverse proxy", () => {
  const { read, warnings } = reader();
  for (const peer of ["198.51.100.1", "198.51.100.2", "127.0.0.1"]) read(peer);
  expect(warnings()).toHaveLength(2);
  expect(warnings()[1]).toContain("give --trust-proxy 127.0.0.1");
});

test("one who was forwarded counts against the forwarder's address, and has none of its rights", () => {
  const limits = { unlimited: LOOPBACK, connectionsPerAddress: 1, handshakesPerAddress: 1, attemptsPerMinute: 9 };
  const open = new AddressGuard({ ...limits, allow: EVERYWHERE });
  const twice = (address: string) => [0, 1].map(() => open.enter(address, "socket", 0))[1];
  expect(twice("127.0.0.1")).toBeTypeOf("object");
  expect(twice(forwardedBy("127.0.0.1"))).toBe("address_connections");
  expect(sourceOf(forwardedBy("127.0.0.1"))).toBe("127.0.0.1");

  const closed = new AddressGuard({ ...limits, allow: ["192.0.2.0/24", ...LOOPBACK] });
  expect([closed.allows("127.0.0.1"), closed.allows(forwardedBy("127.0.0.1"))]).toEqual([true, false]);
});
