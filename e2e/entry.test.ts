/** Getting into a world that has a join code, and staying in it when a proxy fails. */
import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fetchTickets, postOffer, relayPathOf } from "@nearfield/driver";
import { expect, onTestFinished, test } from "vitest";
import { examine } from "../apps/cli/src/doctor/examine.ts";
import { adminOf } from "./admin-client.ts";
import { launchBrowser, openPage, play } from "./browser.ts";
import { fieldOf } from "./field.ts";
import { newFolder } from "./hosted-world.ts";
import { joinAs, openSocket } from "./player.ts";
import { startWorldOn } from "./world.ts";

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
  const seats = async (): Promise<{ avatar: number; proxy: number }[]> => {
    const { players } = await (await adminOf(world).request("roster")).json();
    return players.flatMap(({ avatar, proxy }) => (proxy === null ? [] : [{ avatar, proxy }]));
  };
  await expect.poll(seats).toHaveLength(7);
  const before = await seats();
  // The page cannot ask the world for anything, and the world goes on listing the frozen proxy.
  await page.route(`${world.url}/**`, (route) => route.abort());
  process.kill(world.proxies[home].pid, "SIGSTOP");
  try {
    await page.waitForFunction(`nearfield.playing && nearfield.proxy === ${1 - home}`);
    await expect.poll(() => node.client.playing && node.stay.proxy).toBe(1 - home);
    await expect.poll(seats).toEqual(before.map(({ avatar }) => ({ avatar, proxy: 1 - home })));
  } finally {
    process.kill(world.proxies[home].pid, "SIGCONT");
  }
  for (const secret of [CODE, proxies[1].ticket, turns[0]]) expect(world.stderr()).not.toContain(secret);
});

test("a ban ends a spectator's connection, and the address gets no more tickets", async () => {
  const world = await startWorldOn(MAP, "--proxies", "1");
  onTestFinished(() => world.stop());
  const player = await joinAs("Loud", world);
  const watcher = await joinAs("Watcher", world, 0, {}, { spectator: true });
  const body = JSON.stringify({ avatar: player.scene().self.avatar.id, action: "ban" });
  const headers = { Authorization: `Bearer ${adminOf(world).token}` };
  await fetch(`${world.url}/api/admin/sanctions`, { method: "POST", headers, body });
  expect(await Promise.all([player.stay.ended, watcher.stay.ended])).toEqual(["removed", "banned"]);
  expect(watcher.client.takeEvents()).toContainEqual({ type: "lost" });
});
