import { LocalPresence } from "@colyseus/core";
import { type Address, addressOf, type Core, type Output } from "@nearfield/protocol";
import { createLog, nameOf, Pump } from "@nearfield/runtime";
import { expect, onTestFinished, test } from "vitest";
import { Mesh } from "../src/cluster/mesh.ts";

const PATIENT = { timeout: 10_000 };
const [A, B] = [addressOf("server", 0), addressOf("server", 1)];
const AFRESH = ["connect", "disconnect", "connect"];

function directory(a: [string, number], b: [string, number]) {
  const holder = ([server, fence]: [string, number]) => ({ server, fence });
  return { world: "", serial: 1, servers: [], rooms: { [nameOf(A)]: holder(a), [nameOf(B)]: holder(b) } };
}

function network() {
  const presence = new LocalPresence();
  const state = { down: false };
  return {
    state,
    async server(id: string) {
      const mesh = new Mesh(id, {
        subscribe: (topic, callback) => presence.subscribe(topic, callback),
        publish: (topic, data) => state.down || presence.publish(topic, JSON.parse(JSON.stringify(data))),
      });
      onTestFinished(() => mesh.close());
      await mesh.listen();
      return mesh;
    },
  };
}

function room(mesh: Mesh, self: Address, fence: number) {
  const peer = self === A ? B : A;
  const calls: string[] = [];
  const queued: Output[] = [];
  const core: Core = {
    connect: () => calls.push("connect"),
    disconnect: () => calls.push("disconnect"),
    receive: (_from, bytes) => calls.push(bytes.join()),
    poll: () => queued.splice(0),
    wakeAtMs: Number.POSITIVE_INFINITY,
  };
  const pump = new Pump(core, createLog("test", "silent"));
  onTestFinished(() => pump.stop());
  mesh.add([self, fence], [peer], pump);
  const emit = async (output: Output) => pump.act(() => queued.push(output));
  return {
    calls,
    send: (byte: number) => emit({ kind: "send", to: peer, bytes: Uint8Array.of(byte, 255) }),
    hangUp: () => emit({ kind: "close", to: peer, reason: "bad frame" }),
  };
}

async function linked(second = "two") {
  const { server, state } = network();
  const one = await server("one");
  const two = second === "one" ? one : await server(second);
  const [a, b] = [room(one, A, 1), room(two, B, 1)];
  for (const mesh of [one, two]) mesh.follow(directory(["one", 1], [second, 1]));
  await expect.poll(() => [a.calls, b.calls], PATIENT).toEqual([["connect"], ["connect"]]);
  return { a, b, one, server, state };
}

test.each(["one", "two"])("a link that a core closes starts afresh on both sides (peer on %s)", async (second) => {
  const { a, b } = await linked(second);
  await b.send(1);
  await b.hangUp();
  await expect.poll(() => a.calls, PATIENT).toEqual(["connect", "1,255", "disconnect", "connect"]);
  expect(b.calls).toEqual(["connect", "connect"]);
});

test.each([
  ["a later frame", true],
  ["nothing but the pulse", false],
])("a lost frame, shown by %s, ends the link for both cores", async (_name, followed) => {
  const { a, b, state } = await linked();
  state.down = true;
  await a.send(1);
  state.down = false;
  if (followed) await a.send(2);
  await expect.poll(() => [a.calls, b.calls], PATIENT).toEqual([AFRESH, AFRESH]);
});

test("without Presence, rooms in two processes are apart and rooms in one still talk", async () => {
  const [apart, together] = [await linked(), await linked("one")];
  apart.state.down = together.state.down = true;
  await expect.poll(() => [apart.a.calls.at(-1), apart.b.calls.at(-1)], PATIENT).toEqual(["disconnect", "disconnect"]);
  await together.a.send(1);
  expect(together.b.calls).toEqual(["connect", "1,255"]);
  apart.state.down = false;
  await expect.poll(() => [apart.a.calls, apart.b.calls], PATIENT).toEqual([AFRESH, AFRESH]);
});

test("a room hears nothing more from a holder that has been replaced", async () => {
  const { a, b: stale, one, server, state } = await linked();
  const three = await server("three");
  const heir = room(three, B, 2);
  state.down = true;
  for (const mesh of [one, three]) mesh.follow(directory(["one", 1], ["three", 2]));
  await Promise.resolve();
  state.down = false;
  await expect.poll(() => a.calls, PATIENT).toEqual(AFRESH);
  await stale.send(1);
  await heir.send(2);
  await expect.poll(() => a.calls, PATIENT).toEqual([...AFRESH, "2,255"]);
});
