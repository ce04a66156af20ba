import { randomUUID } from "node:crypto";
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fetchListing, TICKETS_PATH } from "@nearfield/control";
import type { RosterView } from "@nearfield/control/admin-view";
import type { ClusterView } from "@nearfield/control/cluster-view";
import { BanList, Keyring } from "@nearfield/server";
import { expect, onTestFinished, test, vi } from "vitest";
import { startRedis } from "../apps/bench/src/failover/redis-server.ts";
import { newFolder, reverseProxy, startProxy, startServer } from "./hosted-world.ts";
import { joinAs } from "./player.ts";
import { nearfield } from "./world.ts";

type Server = Awaited<ReturnType<typeof startServer>>;

const PASSWORD = "only-for-redis";
const PATIENT = { timeout: 20_000 };
const [ADA, EVE] = ["192.0.2.1", "192.0.2.2"];

async function redisForTest() {
  let redis = await startRedis({ folder: newFolder(), password: PASSWORD });
  onTestFinished(() => redis.kill());
  const restart = async (): Promise<void> => {
    redis = await redis.restart();
  };
  return { url: redis.url, kill: () => redis.kill(), restart };
}

async function viewAt(server: Server): Promise<ClusterView> {
  return (await fetch(`${server.adminPortUrl}/cluster`)).json();
}

async function roomsAt(server: Server): Promise<string[]> {
  const own = (await viewAt(server)).servers.find(({ id }) => id === server.server);
  return own?.rooms.map(({ name }) => name) ?? ["unlisted"];
}

async function listedAt({ url }: Server): Promise<string[]> {
  return (await fetchListing(url)).proxies.map(({ name }) => name);
}

async function admin(server: Server, keyring: Keyring, path: string, body?: object): Promise<RosterView> {
  const headers = { Authorization: `Bearer ${await keyring.adminToken()}` };
  const method = body ? "POST" : "GET";
  return (await fetch(`${server.url}/api/admin/${path}`, { method, headers, body: JSON.stringify(body) })).json();
}

async function ticketStatus({ url }: Server, headers: Record<string, string>): Promise<number> {
  const body = JSON.stringify({ secret: randomUUID() });
  const sent = { method: "POST", body, headers: { "Content-Type": "application/json", ...headers } };
  return (await fetch(url + TICKETS_PATH, sent)).status;
}

test("two servers make one world, which outlives a pause, an outage of Redis and a departure", async () => {
  const redis = await redisForTest();
  const [folderA, folderB] = [newFolder(), newFolder()];
  const keyringA = await Keyring.open(folderA);
  cpSync(folderA, folderB, { recursive: true });
  const keyringB = await Keyring.open(folderB);
  // However busy the machine is, no room is to move for load.
  const flags = ["--redis", redis.url, "--busy-limit", "100"];
  const a = await startServer(folderA, ...flags);
  const proxy = startProxy(a.url, (await keyringA.issue("Oslo")).token);
  const refused = nearfield("server", "--state", folderB, "--redis", redis.url, "--port", "0", "--map", "meadow");
  const b = await startServer(folderB, ...flags, "--trust-proxy", "loopback");
  expect(await refused.ended).toBe(2);
  expect(refused.stderr()).toContain("differ from this one in: the maps");
  await expect.poll(() => roomsAt(b)).toHaveLength(2);
  await expect.poll(() => listedAt(b)).toEqual(["Oslo"]);
  const { id: world } = await fetchListing(a.url);

  // Only B believes the reverse proxy, so A can have this address from B alone.
  await joinAs("Ada", await reverseProxy(b.url, ADA));
  const [{ avatar, source }] = (await admin(b, keyringA, "roster")).players;
  expect(source).toBe(ADA);
  expect(await ticketStatus(a, { "Nearfield-Forwarded": `${ADA} ${"0".repeat(64)}` })).toBe(503);
  await admin(b, keyringA, "sanctions", { avatar, action: "mute" });
  await joinAs("Eve", await reverseProxy(b.url, EVE));
  const eve = (await admin(a, keyringA, "roster")).players.find(({ name }) => name === "Eve");
  await admin(a, keyringA, "sanctions", { avatar: eve.avatar, action: "ban" });
  await expect.poll(async () => (await BanList.open(folderB)).has(EVE)).toBe(true);
  const playersAt = async (server: Server) =>
    (await admin(server, keyringA, "roster")).players.filter(({ proxy }) => proxy !== null);

  // A frozen process closes no connection, and it is the only server that the proxy was told of.
  a.child.kill("SIGSTOP");
  await expect.poll(() => roomsAt(b)).toHaveLength(4);
  await expect.poll(() => playersAt(b)).toEqual([expect.objectContaining({ avatar, name: "Ada", muted: true })]);
  expect(await ticketStatus(b, { "X-Forwarded-For": EVE })).toBe(403);
  a.child.kill("SIGCONT");
  await expect.poll(() => roomsAt(a)).toEqual([]);
  expect(a.log()).toContainEqual(expect.objectContaining({ room: "match-0", reason: "fenced out" }));
  await expect.poll(() => listedAt(a)).toEqual(["Oslo"]);

  await redis.kill();
  await expect.poll(async () => (await viewAt(a)).redis).toBe("away");
  const late = startProxy(b.url, (await keyringB.issue("Lima")).token);
  await expect.poll(() => listedAt(a)).toEqual(["Oslo", "Lima"]);
  await redis.restart();
  await expect.poll(async () => (await viewAt(b)).redis).toBe("connected");
  await joinAs("Cy", a);
  await vi.waitFor(() => keyringA.revoke("Lima"), PATIENT);
  expect(await late.ended).toBe(2);
  await expect.poll(() => listedAt(b)).toEqual(["Oslo"]);
  await expect.poll(async () => (await Keyring.open(folderB)).proxies.at(-1).revoked).not.toBeNull();

  await b.stop();
  expect(await b.ended).toBe(0);
  await expect.poll(() => roomsAt(a)).toHaveLength(4);
  await expect.poll(async () => (await playersAt(a)).map(({ name }) => name)).toEqual(["Cy"]);
  expect((await fetchListing(a.url)).id).toBe(world);
  expect((await admin(a, keyringA, "roster")).players).toContainEqual(expect.objectContaining({ avatar, muted: true }));
  expect(proxy.child.exitCode).toBeNull();
  expect(a.stderr() + b.stderr() + refused.stderr()).not.toContain(PASSWORD);
});

test.each([0, 2])("the next map follows a result, with the proxy and the bots (%i servers on Redis)", async (count) => {
  const state = newFolder();
  const keyring = await Keyring.open(state);
  const brief = join(state, "brief.map");
  writeFileSync(brief, `format: 1\nrules: treasure\nmatchSeconds: 2\nmap\n${`${".".repeat(32)}\n`.repeat(16)}`);
  const cluster = count > 0 ? ["--redis", (await redisForTest()).url] : [];
  const flags = ["--map", brief, "--map", "duel", "--result-seconds", "1", "--bots", "2", ...cluster];
  const servers = await Promise.all(Array.from({ length: count || 1 }, () => startServer(state, ...flags)));
  startProxy(servers[0].url, (await keyring.issue("Oslo")).token);
  for (const server of servers) {
    await expect.poll(() => admin(server, keyring, "state")).toMatchObject({ map: "duel", bots: 2 });
  }
  const log = servers.flatMap((server) => server.log());
  expect(log).toContainEqual(expect.objectContaining({ room: "match-0", msg: "room closed" }));
});

test("a wrong password, and a server that nobody could find, are bad input", async () => {
  const { url } = await redisForTest();
  const start = (...args: string[]) => nearfield("server", "--state", newFolder(), "--port", "0", ...args);
  const runs = [start("--redis", url.replace(PASSWORD, "a-guess")), start("--redis", url, "--host", "0.0.0.0")];
  expect(await Promise.all(runs.map(({ ended }) => ended))).toEqual([2, 2]);
  expect(runs[0].stderr()).toMatch(/Cannot use Redis at 127\.0\.0\.1:\d+: WRONGPASS/);
  expect(runs[0].stderr()).not.toContain("a-guess");
  expect(runs[1].stderr()).toContain("--public-url");
});
