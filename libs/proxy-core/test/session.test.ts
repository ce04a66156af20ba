import { addressOf, Link, proxyToClient } from "@nearfield/protocol";
import { expect, test } from "vitest";
import { Session } from "../src/session.ts";

test.each([
  ["held up excuse lateness for as long again", true, 800],
  ["lost excuse only the first one through", false, 300],
])("packets that were %s", (_name, heldUp, lateMs) => {
  const session = new Session(addressOf("client", 1), 0, 1e4, Number, () => {});
  const client = new Link(proxyToClient, 0);
  const packets = [];
  for (const sentMs of [0, 500, 1000, 1500]) client.poll(sentMs, (packet) => packets.push(packet));

  session.receive(packets[0], 0);
  session.receive(packets[heldUp ? 1 : 2], 1000);
  expect(session.lateMs(1000, 1000)).toBeGreaterThanOrEqual(1000);
  session.receive(packets[3], 1100);
  expect(session.lateMs(2000, 1400)).toBe(lateMs);
});
