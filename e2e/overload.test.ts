/** Each way in, while a proxy or the server is out of CPU. `join-queue.test.ts` has when they take themselves to be. */
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { joinWorld, socketTo, startingAt } from "@nearfield/client";
import { ClientCore } from "@nearfield/client-core";
import { busyAmong, fetchTickets, relayPathOf } from "@nearfield/control";
import { createGame } from "@nearfield/games";
import { type RunningProxy, startProxy } from "@nearfield/proxy";
import { type AdmissionLimit, createLog } from "@nearfield/runtime";
import { Keyring, startWorldServer, type WorldServer } from "@nearfield/server";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { metricsOf } from "../apps/proxy/src/metrics.ts";
import { fieldOf } from "./field.ts";
import { endpointOf, joinAs, openChannel } from "./player.ts";

const log = createLog("test", "silent");
const spec = { mapName: "field", mapText: fieldOf(20, 12, {}), settings: { rules: "treasure" as const } };
let world: WorldServer;
let adminUrl: string;
let proxies: RunningProxy[];

beforeAll(async () => {
  const keyring = await Keyring.throwaway();
  world = await startWorldServer({ host: "127.0.0.1", port: 0, spec, keyring, pageFolder: import.meta.dirname, log });
  adminUrl = await world.openAdminPort(0);
  proxies = [];
  for (const name of ["First", "Second"]) {
    const { token } = await keyring.issue(name);
    proxies.push(await startProxy({ host: "127.0.0.1", port: 0, worldUrl: world.url, token, maxClients: 100, log }));
  }
});

afterAll(async () => {
  await Promise.all(proxies.map((proxy) => proxy.close()));
  await world.close();
});

/** Resolves, once every proxy has acted on it, with the function that ends it. */
async function overload(limit: AdmissionLimit): Promise<() => void> {
  const sample = vi.spyOn(limit, "sample").mockImplementation(() => {
    limit.overloaded = true;
  });
  const relieve = (): void => {
    sample.mockRestore();
    limit.overloaded = false;
  };
  onTestFinished(relieve);
  await expect.poll(() => sample.mock.calls.length).toBeGreaterThan(1);
  return relieve;
}

async function busyFor(secret: string): Promise<number[]> {
  return busyAmong((await fetchTickets(world.url, { secret })).proxies);
}

async function expectRefusedByEveryWay(proxy: number): Promise<void> {
  for (const url of [undefined, world.url + relayPathOf(proxy)]) {
    await expect(openChannel(await endpointOf(world.url, proxy, url))).rejects.toThrow(/^busy$/);
    const [code] = await once(socketTo(await endpointOf(world.url, proxy, url)), "close");
    expect(code).toBe(1013);
  }
}

test("a proxy that is out of CPU refuses newcomers, who go elsewhere, and takes them when they fail over", async () => {
  const [busy] = proxies;
  await overload(busy.membership.queue.limit);
  await expectRefusedByEveryWay(0);
  await expect.poll(() => busyFor(randomUUID())).toEqual([0]);
  const key = randomUUID();
  const { session, client } = await joinAs("Ann", world, 0, { choose: startingAt(0) }, { key });
  expect([session.proxy, await busyFor(key)]).toEqual([1, []]);
  const metrics = await metricsOf(busy, 100).metrics();
  expect(metrics).toContain("nearfield_proxy_overloaded 1\n");
  expect(metrics).toContain('nearfield_proxy_refusals_total{reason="overloaded"} 4\n');

  const avatar = client.player.self?.id;
  await proxies[1].drain(0);
  await expect.poll(() => client.playing && session.proxy).toBe(0);
  expect(client.player.self?.id).toBe(avatar);
});

test("a server that is out of CPU refuses newcomers until it has some again, and takes a player who returns", async () => {
  await expect.poll(() => busyFor(randomUUID())).toEqual([]);
  const key = randomUUID();
  const away = await joinAs("Bo", world, 0, {}, { key });
  const relieve = await overload(world.match.admission.limit);
  away.session.stop();
  await expectRefusedByEveryWay(0);
  const metrics = await (await fetch(`${adminUrl}/metrics`)).text();
  expect(metrics).toContain("nearfield_world_overloaded 1\n");
  // Each of the four asked for tickets, and then called.
  expect(metrics).toContain("nearfield_world_overload_refusals_total 8\n");
  await joinAs("Bo", world, 0, { route: "relay" }, { key });

  const client = new ClientCore(createGame(spec), { key: randomUUID(), name: "Cy", className: "mage" });
  const session = joinWorld({ worldUrl: world.url, client, log });
  onTestFinished(session.leave);
  await expect.poll(() => session.status).toBe("busy");
  relieve();
  await expect.poll(() => session.status).toBe("playing");
});
