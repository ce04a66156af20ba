import { expect, test, vi } from "vitest";
import { advertisedHosts, canReach } from "../src/addresses.ts";

vi.mock("node:os", () => ({
  networkInterfaces: () => ({
    lo: [{ address: "127.0.0.1", family: "IPv4", internal: true }],
    eth0: [
      { address: "192.0.2.5", family: "IPv4", internal: false },
      { address: "2001:db8::5", family: "IPv6", internal: false, scopeid: 0 },
      { address: "fe80::5", family: "IPv6", internal: false, scopeid: 2 },
    ],
  }),
}));

test("a wildcard host advertises its interfaces, loopback last", () => {
  expect(advertisedHosts("0.0.0.0")).toEqual(["192.0.2.5", "127.0.0.1"]);
  expect(advertisedHosts("::")).toEqual(["192.0.2.5", "2001:db8::5", "127.0.0.1"]);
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
