import { expect, test, vi } from "vitest";
import { addressReader } from "../src/player-address.ts";

const forwardedBy = (remoteAddress: string) => ({
  socket: { remoteAddress },
  headers: { "x-forwarded-for": "192.0.2.1" },
});

test.each([
  [[], "127.0.0.1", "192.0.2.1", 0],
  [[], "10.0.0.1", "10.0.0.1", 1],
  [[], "198.51.100.1", "198.51.100.1", 0],
  [["none"], "127.0.0.1", "127.0.0.1", 0],
  [["loopback,uniquelocal"], "10.0.0.1", "192.0.2.1", 0],
])("trusting %j, a player forwarded by %s is at %s, with %i warnings", (trusted, caller, address, warnings) => {
  const log = { warn: vi.fn() };
  const read = addressReader(trusted, log);
  expect([read(forwardedBy(caller)), read(forwardedBy(caller))]).toEqual([address, address]);
  expect(log.warn).toHaveBeenCalledTimes(warnings);
});
