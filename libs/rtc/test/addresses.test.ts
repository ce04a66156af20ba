import { expect, test, vi } from "vitest";
import { advertisedHosts, canReach, hostFacing } from "../src/addresses.ts";

vi.mock("node:os", () => ({
  networkInterfaces: () => ({
    lo: [{ address: "127.0.0.1", family: "IPv4", internal: true }],
    docker0: [{ address: "172.17.0.1", family: "IPv4", internal: false }],
    wg0: [
      { address: "100.64.0.5", family: "IPv4", internal: false },
      { address: "fd00::5", family: "IPv6", internal: false, scopeid: 0 },
    ],
    eth0: [
      { address: "192.0.2.5", family: "IPv4", internal: false },
      { address: "2001:db8::5", family: "IPv6", internal: false, scopeid: 0 },
      { address: "fe80::5", family: "IPv6", internal: false, scopeid: 2 },
    ],
  }),
}));

test("a wildcard host advertises only its public addresses", () => {
  expect(advertisedHosts("0.0.0.0")).toEqual(["192.0.2.5"]);
  expect(advertisedHosts("::")).toEqual(["192.0.2.5", "2001:db8::5"]);
});

test("a caller on loopback is told loopback, and an outsider or one behind a forwarder nothing more", async () => {
  const callers = ["127.0.0.5", "::1", "198.51.100.1", "via:127.0.0.1", ""];
  const told = await Promise.all(callers.map((caller) => hostFacing("0.0.0.0", caller)));
  expect(told).toEqual(["127.0.0.1", "127.0.0.1", undefined, undefined, undefined]);
});

test("a public address replaces them", () => {
  expect(advertisedHosts("0.0.0.0", "198.51.100.1")).toEqual(["198.51.100.1"]);
  expect(() => advertisedHosts("0.0.0.0", "proxy.example")).toThrow("must be an IP address");
});

test("a loopback host advertises and reaches only loopback", () => {
  expect(advertisedHosts("127.0.0.1")).toEqual(["127.0.0.1"]);
  expect(() => advertisedHosts("127.0.0.1", "198.51.100.1")).toThrow("cannot be reached");
  expect(["127.0.0.2", "192.0.2.5", "::1"].map((target) => canReach("127.0.0.1", target))).toEqual([
    true,
    false,
    false,
  ]);
});
