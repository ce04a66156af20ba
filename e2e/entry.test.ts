/** Getting into a world that has a join code, and staying in it when a proxy fails. */
import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { postOffer } from "@nearfield/client";
import { fetchTickets, relayPathOf, TICKETS_PATH } from "@nearfield/control";
import { expect, onTestFinished, test } from "vitest";
import { examine } from "../apps/doctor/src/examine.ts";
import { adminOf } from "./admin-client.ts";
import { launchBrowser, openPage, play } from "./browser.ts";
import { fieldOf } from "./field.ts";
import { newFolder, reverseProxy } from "./hosted-world.ts";
import { joinAs, openSocket, type Player } from "./player.ts";
import { startWorldOn, type World } from "./world.ts";

const CODE = "open & sesame";
const MAP = fieldOf(24, 16, {});

test("a join code lets in a page, its friend, the bots and the doctor, and a frozen proxy loses none of them", async () => {
  const joinCodeFile = join(newFolder(), "code");
  writeFileSync(joinCodeFile, `${CODE}\n`);
  const flags = ["--rules", "treasure", "--bots", "7", "--join-code-file", joinCodeFile, "--log-level", "debug"];
  const [browser, world] = await Promise.all([launchBrowser(), startWorldOn(MAP, ...flags)]);
  onTestFinished(async () => void (await Promise.all([browser.close(), world.stop()])));
  const small = { viewport: { width: 320, height: 240 } };
  const page = await openPage(browser, world.url, small);

  const doctor = { proxy: "0", host: "127.0.0.1", timeout: 20 };
  expect(await examine(world.url, doctor)).toMatchObject({ ok: false, problem: "join-code" });
  expect(await examine(world.url, { ...doctor, joinCodeFile })).toMatchObject({ ok: true });
  const { proxies, turns } = await fetchTickets(world.url, { secret: randomUUID(), code: CODE });
  const misdirected = { url: world.proxies[0].url, ticket: proxies[1].ticket };
  await expect(openSocket(misdirected)).rejects.toThrow("401");
  await expect(postOffer(misdirected, "")).rejects.toThrow("401");
  await expect(postOffer({ ...misdirected, url: world.url + relayPathOf(0) }, "")).rejects.toThrow("401");

  await page.getByLabel("Join code").fill("a guess");
  await page.getByLabel("Join code").press("Enter");
  await page.getByText("That is not the join code").waitFor();
  await page.getByLabel("Join code").fill(CODE);
  await play(page, "Host");
  await page.reload();
  await page.waitForFunction("window.nearfield?.playing");
  await page.keyboard.press("Escape");
  const friend = await openPage(browser, await page.getByLabel("Invite link").inputValue(), small);
  await play(friend, "Friend");
  expect(friend.url()).not.toContain("code");

  const home = await page.evaluate<number>("nearfield.proxy");
  const choose = (listed) => (home === 0 ? listed : listed.toReversed());
  const node = await joinAs("Node", world, home, { code: CODE, choose });
  const homes = async (): Promise<{ avatar: number; proxy: number }[]> => {
    const { players } = await (await adminOf(world).request("roster")).json();
    return players.flatMap(({ avatar, proxy }) => (proxy === null ? [] : [{ avatar, proxy }]));
  };
  await expect.poll(homes).toHaveLength(7);
  const before = await homes();
  // The page cannot ask the world for anything, and the world goes on listing the frozen proxy.
  await page.route(`${world.url}/**`, (route) => route.abort());
  process.kill(world.proxies[home].pid, "SIGSTOP");
  try {
    await page.waitForFunction(`nearfield.playing && nearfield.proxy === ${1 - home}`);
    await expect.poll(() => node.client.playing && node.session.proxy).toBe(1 - home);
    await expect.poll(homes).toEqual(before.map(({ avatar }) => ({ avatar, proxy: 1 - home })));
  } finally {
    process.kill(world.proxies[home].pid, "SIGCONT");
  }
  for (const secret of [CODE, proxies[1].ticket, turns[0]]) expect(world.stderr()).not.toContain(secret);
});

function ban(world: World, player: Player, minutes?: number): Promise<Response> {
  const body = JSON.stringify({ avatar: player.scene().self.avatar.id, action: "ban", minutes });
  const headers = { Authorization: `Bearer ${adminOf(world).token}` };
  return fetch(`${world.url}/api/admin/sanctions`, { method: "POST", headers, body });
}

test("a ban says whom it hits and when it ends, cuts off spectators, and stops tickets", async () => {
  const world = await startWorldOn(MAP, "--proxies", "1", "--trust-proxy", "loopback");
  onTestFinished(() => world.stop());
  const [outside, relayed] = [await reverseProxy(world.url, "192.0.2.1"), { route: "relay" }];
  const [loud, neighbour, watcher, local] = await Promise.all([
    joinAs("Loud", outside, 0, relayed),
    joinAs("Neighbour", outside, 0, relayed),
    joinAs("Watcher", outside, 0, relayed, { spectator: true }),
    joinAs("Local", world),
  ]);
  expect((await ban(world, local)).status).toBe(400);
  expect((await ban(world, loud, 0)).status).toBe(400);
  const { removed, bans } = await (await ban(world, loud, 90)).json();
  expect([removed, Date.parse(bans[0].until) - Date.parse(bans[0].since)]).toEqual([2, 90 * 60_000]);
  const endings = await Promise.all([loud, neighbour, watcher].map(({ session }) => session.ended));
  expect(endings).toEqual(["removed", "removed", "banned"]);
  expect(watcher.client.takeEvents()).toContainEqual({ type: "lost" });
  expect(local.client.playing).toBe(true);
});

test("unless asked, a world believes no forwarded address, exempts none, and bans no forwarder", async () => {
  const joinCodeFile = join(newFolder(), "code");
  writeFileSync(joinCodeFile, CODE);
  const world = await startWorldOn(MAP, "--proxies", "1", "--join-code-file", joinCodeFile);
  onTestFinished(() => world.stop());
  const player = await joinAs("Loud", await reverseProxy(world.url, "192.0.2.1"), 0, { route: "relay", code: CODE });
  const refusal = await ban(world, player);
  expect([refusal.status, (await refusal.json()).error]).toEqual([400, expect.stringContaining("--trust-proxy")]);

  const from = (host: number) => ({ "X-Forwarded-For": `198.51.100.${host}`, "Content-Type": "application/json" });
  const count = async (status: number, length: number, ask: (host: number) => Promise<Response>) =>
    (await Promise.all(Array.from({ length }, (_, host) => ask(host)))).filter((got) => got.status === status).length;
  const body = JSON.stringify({ secret: randomUUID(), code: "a guess" });
  const guess = (host: number) => fetch(world.url + TICKETS_PATH, { method: "POST", headers: from(host), body });
  expect(await count(401, 30, guess)).toBe(10);
  const ping = (headers: object) => fetch(`${world.url + relayPathOf(31)}/ping`, { headers });
  expect(await count(429, 210, (host) => ping(from(host)))).toBeGreaterThan(0);
  expect((await ping({})).status).toBe(404);
  expect(world.stderr().match(/give --trust-proxy 127.0.0.1/g)).toHaveLength(1);
});
