/** A world's processes and sockets, as players come, walk and go. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { fetchListing } from "@nearfield/control";
import { expect, onTestFinished, test } from "vitest";
import { fieldOf } from "./field.ts";
import { endpointOf, joinAs, openChannel, openSocket } from "./player.ts";
import { ROOT, startWorld, startWorldOn, type World } from "./world.ts";

const BERLIN = "../shared/maps/Berlin_0_256.map";

async function during(starting: Promise<World>): Promise<World> {
  const world = await starting;
  onTestFinished(() => world.stop());
  return world;
}

/** The region servers that a proxy has a Colyseus connection to, by the rooms' own account. */
function serversOf(world: World, proxy: number): string[] {
  const rooms = new Set<string>();
  for (const line of world.log()) {
    if (line.proxy === proxy && line.msg === "proxy joined") rooms.add(line.room);
    if (line.proxy === proxy && line.msg === "proxy left") rooms.delete(line.room);
  }
  return [...rooms].filter((room) => room.startsWith("server")).sort();
}

test("a proxy connects to a server only while its players are near that server's regions", async () => {
  // The border is at x = 64, and a proxy subscribes to 24 tiles either side of its avatars.
  const map = fieldOf(128, 16, { S: [{ x: 36, y: 8 }], $: [{ x: 110, y: 8 }] });
  const world = await during(startWorldOn(map, "--rules", "treasure"));
  const player = await joinAs("Ada", world);
  await expect.poll(() => serversOf(world, 0)).toEqual(["server-0"]);
  player.walkTo(44, 8);
  await expect.poll(() => serversOf(world, 0)).toEqual(["server-0", "server-1"]);
  player.walkTo(104, 8);
  await expect.poll(() => serversOf(world, 0), { timeout: 40_000 }).toEqual(["server-1"]);

  // The avatar went over too: the server that remains grants it a treasure.
  player.walkTo(110.5, 8.5);
  await expect.poll(() => player.scene().self?.score).toBe(10);
  expect(player.client.takeEvents()).not.toContainEqual({ type: "lost" });
  player.leave();
  await expect.poll(() => serversOf(world, 0)).toEqual([]);
  expect(serversOf(world, 1)).toEqual([]);
});

test("bots make room for people, down to the last, and come back", async () => {
  const map = fieldOf(16, 10, {});
  const world = await during(startWorldOn(map, "--rules", "treasure", "--bots", "3"));
  const ada = await joinAs("Ada", world);
  const bots = () => ada.scene().avatars.filter((avatar) => avatar.bot);
  await expect.poll(bots).toHaveLength(2);
  const others = [await joinAs("Bob", world, 1), await joinAs("Cy", world)];
  await expect.poll(bots).toHaveLength(0);
  for (const other of others) other.leave();
  await expect.poll(bots).toHaveLength(2);
  await expect.poll(() => bots().some((bot) => bot.moving)).toBe(true);
});

test("a full proxy answers 503 on both transports, until someone leaves", async () => {
  const world = await during(startWorld("--proxies", "1", "--proxy-clients", "1"));
  const endpoint = await endpointOf(world.url);
  const ada = await joinAs("Ada", world);
  await expect(openChannel(endpoint)).rejects.toThrow("503");
  await expect(openSocket(endpoint)).rejects.toThrow("503");
  ada.leave();
  await expect.poll(async () => (await openChannel(endpoint)).state).toBe("open");
});

test("a Moving AI map is playable", async ({ skip }) => {
  skip(!existsSync(join(ROOT, BERLIN)), `${BERLIN} is not there`);
  const world = await during(startWorld("--map", BERLIN, "--bots", "4"));
  expect((await fetchListing(world.url)).spec.mapName).toBe("Berlin_0_256");
  const ada = await joinAs("Ada", world);
  const start = ada.scene().focus;
  ada.walkTo(128, 128);
  await expect.poll(() => Math.hypot(ada.scene().focus.x - start.x, ada.scene().focus.y - start.y)).toBeGreaterThan(4);
  expect(world.log().filter((line) => line.level >= 40)).toEqual([]);
});
