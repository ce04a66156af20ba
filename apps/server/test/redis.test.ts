import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Redis } from "ioredis";
import { expect, onTestFinished, test, vi } from "vitest";
import { startRedis } from "../../bench/src/failover/redis-server.ts";
import { connectRedis } from "../src/cluster/redis.ts";

/** A sound Redis, and a client with which to spoil it. */
async function redisForTest() {
  const folder = mkdtempSync(join(tmpdir(), "nearfield-"));
  const server = await startRedis({ folder, password: "right" });
  const client = new Redis(server.url).on("error", () => {});
  const log = { warn: vi.fn(), error: vi.fn() };
  onTestFinished(async () => {
    client.disconnect();
    await server.kill();
    rmSync(folder, { recursive: true });
  });
  const connect = async (url = server.url): Promise<void> => onTestFinished((await connectRedis(url, "a", log)).close);
  return { server, client, log, connect };
}

test.each([
  ["appendonly", "no", "yes"],
  ["appendfsync", "everysec", "always"],
  ["no-appendfsync-on-rewrite", "yes", "no"],
  ["maxmemory-policy", "allkeys-lru", "noeviction"],
])("a Redis with %s %s is refused by name", async (name, wrong, right) => {
  const { client, connect } = await redisForTest();
  await client.config("SET", name, wrong);
  await expect(connect()).rejects.toMatchObject({
    name: "InputError",
    message: expect.stringMatching(`with "${name} ${wrong}" .* Set "${name} ${right}"`),
  });
});

test("a Redis that forbids CONFIG is judged by what it does show", async () => {
  const { server, client, log, connect } = await redisForTest();
  await client.acl("SETUSER", "tenant", "on", ">right", "~*", "&*", "+@all", "-config");
  const url = server.url.replace("//", "//tenant");
  await connect(url);
  expect(log.warn.mock.calls[0][0].settings).toContain("appendfsync");
  await client.config("SET", "appendonly", "no");
  await expect(connect(url)).rejects.toThrow('"appendonly no"');
});

test("a Redis that comes back with unsafe settings is reported", async () => {
  const { client, log, connect } = await redisForTest();
  await connect();
  await client.config("SET", "appendonly", "no");
  await client.client("KILL", "TYPE", "normal");
  await expect.poll(() => log.error.mock.calls[0]?.[0].reason, { timeout: 10_000 }).toContain('"appendonly no"');
});

test("a Redis that is not up yet is a passing fault, and a wrong password or database is not", async () => {
  const { server, connect } = await redisForTest();
  for (const url of [server.url.replace("right", "wrong"), server.url.replace(":right@", ""), `${server.url}/99`]) {
    await expect(connect(url)).rejects.toMatchObject({ name: "InputError" });
  }
  await server.kill();
  await expect(connect()).rejects.toMatchObject({ name: "TemporaryError" });
});
