import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { type Address, addressOf, type Core, type Output } from "@nearfield/protocol";
import { expect, onTestFinished, test, vi } from "vitest";
import type { Connection } from "../src/connection.ts";
import { createLog } from "../src/log.ts";
import { type Dial, Pump } from "../src/pump.ts";

const SERVER = addressOf("server", 0);
const CLIENT = addressOf("client", 0);
const POISON = 255;

/** Records its calls, and gives out what the test queues. */
class ScriptedCore implements Core {
  readonly calls: string[] = [];
  readonly polledAtMs: number[] = [];
  readonly queued: Output[] = [];
  wakeAtMs = Number.POSITIVE_INFINITY;

  connect(): void {
    this.calls.push("connect");
  }

  disconnect(): void {
    this.calls.push("disconnect");
  }

  receive(_from: Address, bytes: Uint8Array): void {
    if (bytes[0] === POISON) throw new Error("a bug");
    this.calls.push(`receive ${bytes[0]}`);
  }

  poll(nowMs: number): Output[] {
    this.polledAtMs.push(nowMs);
    if (nowMs >= this.wakeAtMs) this.wakeAtMs = Number.POSITIVE_INFINITY;
    return this.queued.splice(0);
  }
}

function start(dial?: Dial) {
  const core = new ScriptedCore();
  const pump = new Pump(core, createLog("test", "silent"), dial);
  onTestFinished(() => pump.stop());
  return { core, pump, emit: (...outputs: Output[]) => pump.act(() => core.queued.push(...outputs)) };
}

function connection() {
  return { send: vi.fn(), close: vi.fn() } as Connection;
}

test("a batch of messages costs one poll", async () => {
  const { core, pump } = start();
  const client = connection();
  pump.attach(CLIENT, client);
  for (const byte of [1, 2, 3]) client.onMessage?.(Uint8Array.of(byte));
  await sleep(20);
  expect(core.calls).toEqual(["connect", "receive 1", "receive 2", "receive 3"]);
  expect(core.polledAtMs).toHaveLength(1);
});

test.each([
  [20, [0, 100, 200, 270]],
  [500, [0, 700, 1210]],
])("a backlog of input goes before polls of %i ms, and cannot keep them off", async (pollMs, polledAtMs) => {
  let nowMs = 0;
  const clock = vi.spyOn(performance, "now").mockImplementation(() => nowMs);
  onTestFinished(() => clock.mockRestore());
  const { core, pump } = start();
  core.poll = (atMs) => {
    core.polledAtMs.push(atMs);
    nowMs += pollMs;
    return [];
  };
  const client = connection();
  pump.attach(CLIENT, client);
  await nextTurn();
  for (let turn = 0; turn < 21; turn++) {
    client.onMessage?.(Uint8Array.of(turn));
    nowMs += 10;
    await nextTurn();
  }
  await nextTurn();
  // The last comes as soon as a turn has brought nothing.
  expect(core.polledAtMs).toEqual(polledAtMs);
});

test("the core is polled again when it asks to be", async () => {
  const { core } = start();
  const dueMs = performance.now() + 30;
  core.wakeAtMs = dueMs;
  await expect.poll(() => core.polledAtMs.at(-1)).toBeGreaterThanOrEqual(dueMs);
});

test("dialling is retried until it works, again after a loss, and not after a close", async () => {
  const [first, second] = [connection(), connection()];
  const dial = vi
    .fn()
    .mockRejectedValueOnce(new Error("refused"))
    .mockResolvedValueOnce(first)
    .mockResolvedValue(second);
  const { core, emit } = start(dial);
  emit({ kind: "open", to: SERVER });
  await expect.poll(() => core.calls).toEqual(["connect"]);
  first.onClose?.("reset");
  await expect.poll(() => core.calls).toEqual(["connect", "disconnect", "connect"]);

  emit({ kind: "close", to: SERVER, reason: "not needed" });
  second.onClose?.("closed");
  await sleep(250);
  expect(second.close).toHaveBeenCalledWith("not needed");
  expect(core.calls).toEqual(["connect", "disconnect", "connect"]);
  expect(dial).toHaveBeenCalledTimes(3);
});

test("a connection that arrives after the core lost interest is closed unseen", async () => {
  const late = connection();
  const { core, emit } = start(() => sleep(10, late));
  emit({ kind: "open", to: SERVER }, { kind: "close", to: SERVER, reason: "not needed" });
  await expect.poll(() => late.close).toHaveBeenCalled();
  expect(core.calls).toEqual([]);
});

test("a peer that connects again displaces its old connection, with what was queued for it", () => {
  const { core, pump } = start();
  const [old, fresh] = [connection(), connection()];
  pump.attach(SERVER, old);
  core.queued.push({ kind: "send", to: SERVER, bytes: Uint8Array.of(7) });
  pump.attach(SERVER, fresh);
  old.onMessage?.(Uint8Array.of(1));
  old.onClose?.("late");
  pump.act(() => fresh.onMessage?.(Uint8Array.of(2)));
  expect(core.calls).toEqual(["connect", "disconnect", "connect", "receive 2"]);
  expect(old.close).toHaveBeenCalled();
  expect(fresh.send).not.toHaveBeenCalled();
});

test("a message that makes the core throw costs only its sender's connection", () => {
  const { core, pump } = start();
  const [guilty, innocent] = [connection(), connection()];
  pump.attach(CLIENT, guilty);
  pump.attach(addressOf("client", 1), innocent);
  guilty.onMessage?.(Uint8Array.of(POISON));
  innocent.onMessage?.(Uint8Array.of(1));
  expect(guilty.close).toHaveBeenCalled();
  expect(core.calls).toEqual(["connect", "connect", "disconnect", "receive 1"]);
  expect(pump.count("client")).toBe(1);
});
