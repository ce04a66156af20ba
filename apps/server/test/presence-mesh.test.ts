import { LocalPresence } from "@colyseus/core";
import { createLog, Pump } from "@nearfield/driver";
import { type Address, addressOf, type Core, type Output } from "@nearfield/protocol";
import { expect, onTestFinished, test } from "vitest";
import { PresenceMesh } from "../src/presence-mesh.ts";

const [A, B] = [addressOf("server", 0), addressOf("server", 1)];

/** A room whose core greets whoever connects. */
async function room(presence: LocalPresence, self: Address, peer: Address) {
  const calls: string[] = [];
  const queued: Output[] = [];
  const core: Core = {
    connect(to) {
      calls.push("connect");
      queued.push({ kind: "send", to, bytes: Uint8Array.of(0, 255) });
    },
    disconnect: () => calls.push("disconnect"),
    receive: (_from, bytes) => calls.push(bytes.join()),
    poll: () => queued.splice(0),
    wakeAtMs: Number.POSITIVE_INFINITY,
  };
  const log = createLog("test", "silent");
  const pump = new Pump(core, log);
  onTestFinished(() => pump.stop());
  const mesh = new PresenceMesh(presence, self, [peer], pump, log);
  await mesh.subscribe();
  return { mesh, calls, emit: (output: Output) => pump.act(() => queued.push(output)) };
}

test("a frame that comes before its receiver has linked is not lost", async () => {
  const presence = new LocalPresence();
  const [a, b] = [await room(presence, A, B), await room(presence, B, A)];
  a.mesh.link();
  await expect.poll(() => a.calls).toEqual(["connect", "0,255"]);
  b.mesh.link();
  expect(b.calls).toEqual(["connect", "0,255"]);
});

test("a link that one core closes starts afresh on both sides", async () => {
  const presence = new LocalPresence();
  const [a, b] = [await room(presence, A, B), await room(presence, B, A)];
  a.mesh.link();
  await expect.poll(() => a.calls).toHaveLength(2);
  a.emit({ kind: "close", to: B, reason: "bad frame" });
  await expect.poll(() => a.calls).toEqual(["connect", "0,255", "connect", "0,255"]);
  expect(b.calls).toEqual(["connect", "0,255", "disconnect", "connect", "0,255"]);
});
