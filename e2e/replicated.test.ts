import { startingAt } from "@nearfield/client";
import type { SceneSelf } from "@nearfield/client-core";
import type { CensusView } from "@nearfield/control/admin-view";
import { USUAL_TUNING } from "@nearfield/games/battle";
import { expect, onTestFinished, test } from "vitest";
import { adminOf } from "./admin-client.ts";
import { click, launchBrowser, openPage, play, sceneOf } from "./browser.ts";
import { fieldOf } from "./field.ts";
import { newFolder } from "./hosted-world.ts";
import { joinAs, type Player } from "./player.ts";
import { nearfield, startWorldOn, type World } from "./world.ts";

const REPLICATED = ["--topology", "replicated"];
const BASES = { 1: [{ x: 8, y: 8 }], 2: [{ x: 20, y: 8 }] };
const selfOf = (player: Player): SceneSelf => player.scene().self as SceneSelf;

async function censusOf(world: World): Promise<CensusView> {
  return (await adminOf(world).request("census")).json();
}

async function linked(world: World): Promise<void> {
  const live = async () =>
    (await censusOf(world)).proxies.map(({ census }) => census?.peers.filter((p) => p.live).length);
  await expect.poll(live).toEqual(world.proxies.map(() => world.proxies.length - 1));
}

test("a page and a program fight across two replicas, and the page outlives its proxy", async () => {
  const potion = { x: 13.5, y: 7.5 };
  const map = fieldOf(28, 16, { ...BASES, P: [potion], F: [{ x: 14, y: 14 }] });
  const [world, browser] = await Promise.all([startWorldOn(map, ...REPLICATED), launchBrowser()]);
  onTestFinished(async () => void (await Promise.all([browser.close(), world.stop()])));
  const page = await openPage(browser, world.url);
  const errors: Error[] = [];
  page.on("pageerror", (error) => errors.push(error));
  await page.getByText("warrior", { exact: true }).click();
  await page.getByRole("radio", { name: "Azure" }).press("Space");
  await play(page, "Ada");
  await page.getByRole("button", { name: "Got it" }).click();
  await page.keyboard.press("Backquote");
  const ada = async () => (await sceneOf(page)).self as SceneSelf;
  const home: number = await page.evaluate("nearfield.proxy");
  const bob = await joinAs("Bob", world, 1 - home, {}, { className: "archer", team: 1 });

  await click(page, potion);
  bob.walkTo(16.5, 7.5);
  await expect.poll(ada).toMatchObject({ potions: 1, avatar: { moving: false, shielded: false } });
  await expect.poll(() => selfOf(bob).avatar).toMatchObject({ moving: false, shielded: false });
  await expect.poll(() => bob.scene().items.map(({ kind }) => kind)).toEqual(["flag"]);
  const margins = (await sceneOf(page)).avatars.map(({ name, marginTiles = 0 }) => [name, marginTiles > 0]);
  expect(Object.fromEntries(margins)).toEqual({ Ada: false, Bob: true });

  const { id, x, y } = (await ada()).avatar;
  bob.session.act((nowMs) => bob.client.attack(x, y, nowMs));
  const wounded = { potions: 1, avatar: { id, health: USUAL_TUNING.warrior.health - USUAL_TUNING.archer.damage } };
  await expect.poll(ada).toMatchObject(wounded);
  await click(page, selfOf(bob).avatar);
  await expect.poll(() => selfOf(bob).avatar.alive).toBe(false);
  await expect.poll(async () => (await adminOf(world).state()).match.metrics).toMatchObject({ kills: 1, pickups: 1 });
  expect(world.log().filter(({ msg }) => msg === "room opened")).toMatchObject([{ room: "match-0" }]);
  const avatars = async () => (await censusOf(world)).regions.reduce((sum, region) => sum + region.avatars, 0);
  await expect.poll(avatars).toBe(2);

  process.kill(world.proxies[home].pid, "SIGKILL");
  await expect.poll(() => page.evaluate("nearfield.proxy")).toBe(1 - home);
  await click(page, potion);
  const seenByBob = () => bob.scene().avatars.find((avatar) => avatar.id === id);
  await expect.poll(seenByBob).toMatchObject({ ...wounded.avatar, x: expect.closeTo(potion.x, 0), moving: false });
  expect(await ada()).toMatchObject(wounded);
  await page.keyboard.press("KeyQ");
  await expect.poll(() => seenByBob()?.health).toBe(USUAL_TUNING.warrior.health);
  expect(errors).toEqual([]);
});

test.each(["SIGSTOP", "SIGKILL"])("after %s, a replica's player and items go on at the others", async (signal) => {
  const own = { x: 11.5, y: 8.5 };
  // Items are dealt out in turn, so one of these three is the failed proxy's.
  const contested = [15.5, 16.5, 17.5].map((x) => ({ x, y: 4.5 }));
  const map = fieldOf(28, 16, { ...BASES, P: [own, ...contested], F: [{ x: 14, y: 14 }] });
  const world = await startWorldOn(map, ...REPLICATED, "--proxies", "3");
  onTestFinished(() => world.stop());
  await linked(world);
  const [ada, bob, cy] = await Promise.all([
    joinAs("Ada", world, 0, { choose: startingAt(0) }, { team: 0 }),
    joinAs("Bob", world, 1, {}, { className: "archer", team: 1 }),
    joinAs("Cy", world, 2, {}, { team: 1 }),
  ]);
  ada.walkTo(own.x, own.y);
  bob.walkTo(15.5, 7.5);
  cy.walkTo(19.5, 4.5);
  for (const player of [ada, bob, cy]) {
    await expect.poll(() => selfOf(player).avatar).toMatchObject({ moving: false, shielded: false });
  }
  const { id, x, y } = selfOf(ada).avatar;
  bob.session.act((nowMs) => bob.client.attack(x, y, nowMs));
  const wounded = { potions: 1, avatar: { id, health: USUAL_TUNING.warrior.health - USUAL_TUNING.archer.damage } };
  await expect.poll(() => selfOf(ada)).toMatchObject(wounded);
  await expect.poll(() => cy.scene().avatars).toContainEqual(expect.objectContaining(wounded.avatar));

  const { pid } = world.proxies[0];
  process.kill(pid, signal);
  bob.walkTo(15.5, 4.5);
  cy.walkTo(16.5, 4.5);
  await expect.poll(() => selfOf(bob).potions + selfOf(cy).potions).toBe(3);
  await expect.poll(() => ada.session.proxy).toBe(1);
  ada.walkTo(11.5, 10.5);
  const moved = { ...wounded.avatar, y: expect.closeTo(10.5, 1) };
  await expect.poll(() => cy.scene().avatars).toContainEqual(expect.objectContaining(moved));
  expect(selfOf(ada)).toMatchObject(wounded);

  if (signal === "SIGSTOP") {
    expect(world.log()).toContainEqual(expect.objectContaining({ proxy: 0, msg: "proxy cut off: it is silent" }));
    process.kill(pid, "SIGCONT");
  }
  await linked(world);
  const late = await joinAs("Di", world, 0, {}, { team: 0 });
  await expect.poll(() => late.scene().avatars).toContainEqual(expect.objectContaining(moved));
  expect(late.scene().items.map(({ kind }) => kind)).toEqual(["flag"]);
  expect((await adminOf(world).state()).match.metrics.pickups).toBe(4);
});

test.each([
  [["up", "--servers", "3"], "--servers"],
  [["server", "--servers", "3"], "--servers"],
  [["server", "--redis", "redis://127.0.0.1:1"], "--redis"],
])("%j is refused", async (args, cause) => {
  const state = args[0] === "server" ? ["--state", newFolder(), "--admin-port", "0"] : [];
  const run = nearfield(...args, ...state, ...REPLICATED, "--port", "0");
  expect(await run.ended).toBe(2);
  expect(run.stderr()).toMatch(new RegExp(`no region servers.*${cause}`));
});
