import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Directory } from "@nearfield/control";
import { createGame } from "@nearfield/games";
import { createLog } from "@nearfield/runtime";
import { Redis } from "ioredis";
import { type TestContext, test } from "vitest";
import { startRedis } from "../../bench/src/failover/redis-server.ts";
import { PATIENCE_MS } from "../src/cluster/failure-detector.ts";
import { Member } from "../src/cluster/member.ts";
import { connectRedis } from "../src/cluster/redis.ts";
import type { Holding } from "../src/cluster/room-scheduler.ts";

const PATIENT = { timeout: 20_000 };
const mapText = `format: 1\nrules: treasure\nmap\n${`${".".repeat(64)}\n`.repeat(16)}`;
const games = [createGame({ mapName: "field", mapText, settings: { servers: 3 } })];
const ROOMS = ["match-0", "server-0", "server-1", "server-2"];

/** A real Redis, and members whose rooms are only records of what they were told. */
async function cluster({ onTestFinished }: TestContext) {
  const folder = mkdtempSync(join(tmpdir(), "nearfield-"));
  let redis = await startRedis({ folder });
  const client = new Redis(redis.url, { retryStrategy: () => 50 }).on("error", () => {});
  /** The share of a process that each room takes, wherever it is. */
  const costs = new Map<string, number>();
  onTestFinished(async () => {
    client.disconnect();
    await redis.kill();
    rmSync(folder, { recursive: true });
  });

  /** A way to Redis that can fall silent without closing, as a pulled cable does. */
  async function cable() {
    const sockets = new Set<Socket>();
    let pulled = false;
    const server = createServer((near) => {
      const far = connect(Number(new URL(redis.url).port), "127.0.0.1");
      for (const [from, to] of [
        [near, far],
        [far, near],
      ]) {
        sockets.add(from.setNoDelay());
        from.on("data", (data) => pulled || to.write(data));
        from.on("error", () => {}).on("close", () => to.destroy());
      }
    }).listen(0, "127.0.0.1");
    await once(server, "listening");
    onTestFinished(() => void server.close());
    return {
      url: `redis://127.0.0.1:${(server.address() as AddressInfo).port}`,
      pull() {
        pulled = true;
      },
      plug() {
        pulled = false;
        for (const socket of sockets) socket.destroy();
      },
    };
  }

  async function start(self: string, terms = { maps: "field" }, url = `http://${self}.invalid`) {
    const line = await cable();
    const access = await connectRedis(line.url, self, createLog(self, "silent"));
    const held = new Map<string, Holding>();
    const closed: string[] = [];
    const seen: { directory?: Directory } = {};
    const member = new Member({
      ...{ self, url, busyLimit: 0.7, redis: access },
      programme: { games, terms },
      log: createLog(self, "silent"),
      host: {
        open: async (holding) => void held.set(holding.room, holding),
        close: (room, reason) => held.delete(room) && closed.push(reason),
        follow: (_run, directory) => Object.assign(seen, { directory }),
        get load() {
          const rooms = [...held.keys()].map((room) => [room, { busy: costs.get(room) ?? 0, proxies: 0, regions: [] }]);
          return { busy: rooms.reduce((sum, [, { busy }]) => sum + busy, 0), rooms: new Map(rooms) };
        },
      },
    });
    onTestFinished(async () => {
      access.close();
      await member.leave();
    });
    await member.start();
    return {
      ...{ member, held, closed, seen, line },
      rooms: () => [...held.keys()].sort(),
      store: (room: string, entries: Record<string, string | undefined>) =>
        new Promise<void>((stored) => {
          const changes = Object.entries(entries).map(([key, text]) => [key, text && Buffer.from(text)]);
          held.get(room).fencedLog.append(new Map(changes), stored);
        }),
      saved: (room: string) =>
        Object.fromEntries(
          [...held.get(room).fencedLog.saved.entries].map(([key, bytes]) => [key, `${Buffer.from(bytes)}`]),
        ),
    };
  }

  async function pair({ expect }: TestContext) {
    const [a, b] = [await start("a"), await start("b")];
    await expect.poll(b.rooms, PATIENT).toEqual(["server-1", "server-2"]);
    return [a, b];
  }

  return {
    ...{ start, pair, client, costs },
    killRedis: () => redis.kill(),
    async restartRedis() {
      redis = await redis.restart();
    },
  };
}

test.concurrent("a server that joins gets its share, and one that leaves hands everything over", async (context) => {
  const { expect } = context;
  const { start } = await cluster(context);
  const a = await start("a");
  expect(a.rooms()).toEqual(ROOMS);
  await a.store("server-2", { sword: "taken", potion: "lying" });
  await a.store("server-2", { potion: undefined });
  await a.store("match-0", { score: "7" });
  const b = await start("b");
  await expect.poll(b.rooms, PATIENT).toEqual(["server-1", "server-2"]);
  expect(b.saved("server-2")).toEqual({ sword: "taken" });

  const { fence, run } = a.held.get("match-0");
  await a.member.leave();
  await expect.poll(b.rooms, PATIENT).toEqual(ROOMS);
  expect(b.saved("match-0")).toEqual({ score: "7" });
  expect(b.held.get("match-0").fence).toBeGreaterThan(fence);
  expect(b.held.get("match-0").run).toEqual(run);
});

test.concurrent("a server that was cut off loses its rooms, and the fence refuses what it then writes", async (context) => {
  const { expect } = context;
  const { pair, client } = await cluster(context);
  const [a, b] = await pair(context);
  await a.store("match-0", { score: "7" });
  const { fencedLog } = a.held.get("match-0");
  a.line.pull();
  let confirmed = false;
  void a.store("match-0", { score: "stale" }).then(() => (confirmed = true));
  await expect.poll(b.rooms, PATIENT).toEqual(ROOMS);
  expect(b.saved("match-0")).toEqual({ score: "7" });
  expect(b.held.get("match-0").fencedLog.saved.ageMs).toBeGreaterThan(PATIENCE_MS - 200);
  expect(a.rooms()).toHaveLength(2);

  a.line.plug();
  await expect.poll(a.rooms, PATIENT).toEqual([]);
  await expect.poll(() => a.seen.directory.rooms["match-0"]?.server, PATIENT).toBe("b");
  expect(a.closed.slice(-2)).toEqual(["fenced out", "fenced out"]);
  expect(confirmed).toBe(false);

  const direct = await connectRedis(a.line.url, "a");
  const changes = new Map([["score", Buffer.from("stale")]]);
  for (const whole of [false, true]) {
    expect(await direct.registry.write(fencedLog.fencing, { number: 2, ageMs: 0, changes, whole })).toBe("fenced");
  }
  direct.close();
  expect(await client.hget("nearfield:room:match-0", ":score")).toBe("7");
});

test.concurrent("a long outage of Redis moves no room, and a batch waits for its end", async (context) => {
  const { expect } = context;
  const { pair, client, killRedis, restartRedis } = await cluster(context);
  const [a, b] = await pair(context);
  await expect.poll(() => a.seen.directory, PATIENT).toEqual(b.seen.directory);
  const before = a.seen.directory;
  await killRedis();
  let confirmed = false;
  const stored = b.store("server-1", { sword: "taken" }).then(() => (confirmed = true));
  await sleep(1.5 * PATIENCE_MS);
  expect([confirmed, a.member.view().redis]).toEqual([false, "away"]);
  await restartRedis();
  await stored;
  expect(await client.hget("nearfield:room:server-1", ":sword")).toBe("taken");
  await sleep(2.5 * PATIENCE_MS);
  expect([a.closed, b.closed]).toEqual([["evening out", "evening out"], []]);
  expect([a.seen.directory, b.seen.directory]).toEqual([before, before]);
});

test.concurrent("what Redis has lost is put back by its holders, be it the last batch or everything", async (context) => {
  const { expect } = context;
  const { pair, client } = await cluster(context);
  const [a, b] = await pair(context);
  const key = "nearfield:room:server-1";
  const { world } = a.seen.directory;
  await b.store("server-1", { sword: "taken", potion: "lying" });
  const earlier = await client.dumpBuffer(key);
  await b.store("server-1", { shield: "taken", potion: undefined });
  const entries = () => client.hmget(key, ":sword", ":shield", ":potion");

  await client.restore(key, 0, earlier, "REPLACE");
  await expect.poll(entries, PATIENT).toEqual(["taken", "taken", null]);
  await client.flushall();
  await expect.poll(entries, PATIENT).toEqual(["taken", "taken", null]);
  await b.member.leave();
  await expect.poll(a.rooms, PATIENT).toEqual(ROOMS);
  expect(a.saved("server-1")).toEqual({ sword: "taken", shield: "taken" });
  expect(a.seen.directory.world).toBe(world);
});

test.concurrent("a room that is lost with its holder ends the run", async (context) => {
  const { expect } = context;
  const { pair, client } = await cluster(context);
  const [a, b] = await pair(context);
  const { world } = a.seen.directory;
  await a.store("match-0", { score: "7" });
  b.line.pull();
  await client.del("nearfield:room:server-1");
  await expect.poll(() => a.seen.directory.world, PATIENT).not.toBe(world);
  await expect.poll(a.rooms, PATIENT).toEqual(ROOMS);
  expect(a.saved("match-0")).toEqual({});
});

test.concurrent("a lone server's successor carries on, unless it is started otherwise", async (context) => {
  const { expect } = context;
  const { start } = await cluster(context);
  const a = await start("a");
  await a.store("match-0", { score: "7" });
  await expect(start("refused", { maps: "other" })).rejects.toThrow("differ from this one in: maps");
  a.line.pull();
  const b = await start("b");
  expect([b.seen.directory.world, b.saved("match-0")]).toEqual([a.seen.directory.world, { score: "7" }]);

  b.line.pull();
  const c = await start("c", { maps: "other" });
  expect(c.seen.directory.world).not.toBe(b.seen.directory.world);
  expect(c.saved("match-0")).toEqual({});
  b.line.plug();
  await expect(b.member.failed).rejects.toThrow("differ from this one in: maps");
  expect(b.rooms()).toEqual([]);
});

test.concurrent("a second server at one URL is refused", async (context) => {
  const { start } = await cluster(context);
  await start("a");
  await context.expect(start("b", undefined, "http://a.invalid")).rejects.toThrow("its own --public-url");
});

test.concurrent("a room moves off an overloaded server", async (context) => {
  const { expect } = context;
  const { pair, costs } = await cluster(context);
  const [a, b] = await pair(context);
  costs.set("server-1", 0.45).set("server-2", 0.4);
  await expect.poll(a.rooms, PATIENT).toHaveLength(3);
  expect(b.closed).toEqual(["this server is overloaded"]);
  await expect
    .poll(
      () =>
        b.member
          .view()
          .servers.map(({ rooms }) => Math.max(...rooms.map(({ busy }) => busy)))
          .sort(),
      PATIENT,
    )
    .toEqual([0.4, 0.45]);
});

test.concurrent.for([
  ["http://:hunter2@127.0.0.1", "expected redis://"],
  ["redis://:hunter2@", "expected redis://"],
])("%s is refused without being quoted", async ([url, message], { expect }) => {
  const error = await connectRedis(url, "a").catch((error) => error);
  expect(error.message).toContain(message);
  expect(error.message).not.toContain("hunter2");
});
