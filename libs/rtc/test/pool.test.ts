import { MessageChannel, type Worker } from "node:worker_threads";
import { expect, onTestFinished, test, vi } from "vitest";
import { BusyMeter } from "../src/cores/busy-meter.ts";
import { Crossing, sharedNumber } from "../src/cores/crossing.ts";
import { coresIn, RtcPool, type RtcPoolOptions, SdpError } from "../src/index.ts";
import { MAX_CROSSING_BYTES } from "../src/limits.ts";
import { readSdp } from "../src/sdp.ts";
import { expectToCarry, watch } from "./rig/pair.ts";
import { HOST, listen, PATIENTLY, plainSocket } from "./rig/sockets.ts";

async function startPool(options: Partial<RtcPoolOptions> = {}) {
  const workers: Worker[] = [];
  const warnings: string[] = [];
  const count = (worker: Worker) => workers.push(worker);
  process.on("worker", count);
  const pool = await RtcPool.listen({ host: HOST, port: 0, cores: 2, warn: (text) => warnings.push(text), ...options });
  onTestFinished(async () => {
    process.off("worker", count);
    await pool.close();
  });
  return { pool, workers, warnings };
}

/** `blocked` names a port that the client's network swallows. */
async function join(pool: RtcPool, { core, blocked }: { core?: number; blocked?: number } = {}) {
  const endpoint = await listen();
  const offer = await endpoint.offer(core);
  const { sdp, channel } = await pool.answer(offer.sdp);
  const pair = { client: watch(endpoint, offer.channel), server: watch(pool, channel) };
  await offer.accept(blocked ? sdp.replace(` ${blocked} typ`, ` ${(await plainSocket()).port} typ`) : sdp);
  await expect.poll(() => [offer.channel.state, channel.state], PATIENTLY).toEqual(["open", "open"]);
  await expectToCarry(pair);
  return { ...pair, sdp, ports: readSdp(sdp).candidates.map(([, port]) => port) };
}

test("a pool that is not busy has one port and no worker", async () => {
  const { pool, workers } = await startPool({ cores: 8, busyShare: 1 });
  expect((await join(pool)).ports).toEqual([pool.port]);
  expect(workers).toEqual([]);
});

test("a busy pool uses a worker, serves on the first port whoever cannot reach it, and then gives it up", async () => {
  const { pool, workers, warnings } = await startPool({ busyShare: 0 });
  const whileStarting = await join(pool);
  expect(whileStarting.ports).toEqual([pool.port]);
  expect(workers).toHaveLength(1);

  const asked = await join(pool, { core: 1 });
  const [extra] = asked.ports;
  expect(asked.ports).toEqual([extra]);
  expect(extra).not.toBe(pool.port);
  expect(coresIn(asked.sdp)).toBe(2);

  const onWorker = await join(pool, { blocked: pool.port });
  expect(onWorker.ports).toEqual([extra, pool.port]);
  onWorker.server.channel.close();
  await expect.poll(() => onWorker.client.closes, PATIENTLY).toEqual(["remote"]);
  expect(onWorker.server.closes).toEqual(["local"]);

  for (let miss = 0; miss < 4; miss++) expect((await join(pool, { blocked: extra })).ports).toHaveLength(2);
  expect(warnings).toEqual([`Players do not reach UDP port ${extra}, so one core goes unused`]);
  expect((await join(pool)).ports).toEqual([pool.port]);

  await pool.close();
  await expect.poll(() => asked.client.closes, PATIENTLY).toEqual(["remote"]);
  expect(asked.server.closes).toEqual(["local"]);
  expect(workers.map(({ threadId }) => threadId)).toEqual([-1]);
});

test("peers that ask for a core and come by the first port do not put it out of use", async () => {
  const { pool, warnings } = await startPool({ busyShare: 0 });
  for (let miss = 0; miss < 4; miss++) {
    const offer = await (await listen()).offer(1);
    const { sdp, channel } = await pool.answer(offer.sdp);
    await offer.accept(sdp.replace(/ \d+ typ/, ` ${pool.port} typ`));
    await expect.poll(() => channel.state, PATIENTLY).toBe("open");
  }
  expect(warnings).toEqual([]);
  expect((await join(pool)).ports).toHaveLength(2);
});

test("a dead worker drops only its own players, and is replaced", async () => {
  const { pool, workers, warnings } = await startPool();
  const [onMain, onWorker] = [await join(pool, { core: 0 }), await join(pool, { core: 1 })];
  await workers[0]?.terminate();
  expect(onWorker.server.closes).toEqual(["failed"]);
  await expectToCarry(onMain);
  expect(warnings).toEqual([expect.stringContaining("A worker stopped")]);

  const { client, server } = await join(pool, { core: 1 });
  client.channel.close();
  await expect.poll(() => server.closes, PATIENTLY).toEqual(["remote"]);
});

test("a core takes the next port, and is left out if that is in use or past the cap", async () => {
  const { pool, workers, warnings } = await vi.waitFor(
    async () => startPool({ port: (await plainSocket()).port - 1, busyShare: 0 }),
    PATIENTLY,
  );
  const problem = `UDP port ${pool.port + 1} on ${HOST} is already in use`;
  for (let attempt = 0; attempt < 2; attempt++) {
    await expect(join(pool, { core: 1 })).rejects.toThrow(new SdpError(problem));
  }
  await expect(join(pool, { core: 2 })).rejects.toThrow(SdpError);
  expect((await join(pool)).ports).toEqual([pool.port]);
  expect(warnings).toEqual([`${problem}, so one core goes unused`]);
  expect(workers).toHaveLength(1);
});

test("a thread counts as half busy after lasting work, not after a burst", () => {
  const meter = new BusyMeter({ eventLoopUtilization: () => ({ idle: 0, active: 1000, utilization: 1 }) });
  const halfBusy = Array.from({ length: 4 }, () => {
    meter.sample();
    return meter.share >= 0.5;
  });
  expect(halfBusy).toEqual([false, false, false, true]);
});

test("datagrams cross in batches, in order with notes, and only so many wait", async () => {
  const { port1, port2 } = new MessageChannel();
  onTestFinished(() => port1.close());
  const [outward, inward] = [sharedNumber(), sharedNumber()];
  const heard: unknown[] = [];
  const listener = { datagram: (id: number) => heard.push(id), note: (note: object) => heard.push(note) };
  const near = new Crossing(port1, { outward, inward }, listener);
  new Crossing(port2, { outward: inward, inward: outward }, listener);
  const posts = vi.spyOn(port1, "postMessage");

  const sent = Array.from({ length: 2000 }, (_, id) => id).filter((id) => near.send(id, new Uint8Array(1000)));
  near.tell({ last: true });
  expect(sent.length * 1000).toBeLessThan(MAX_CROSSING_BYTES);
  expect(posts.mock.calls.length).toBeLessThan(sent.length / 20);
  await expect.poll(() => heard.at(-1), PATIENTLY).toEqual({ last: true });
  expect(heard).toEqual([...sent, { last: true }]);
  expect(near.send(0, new Uint8Array(1000))).toBe(true);
});
