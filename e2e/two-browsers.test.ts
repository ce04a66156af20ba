/** Two real pages, on two proxies, over two region servers. */
import type { Scene } from "@nearfield/client-core";
import { fetchListing } from "@nearfield/driver";
import { createGame, ITEMS, ownerAt } from "@nearfield/rules";
import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { launchBrowser, openPage, play } from "./browser.ts";
import { fieldOf } from "./field.ts";
import { startWorldOn } from "./world.ts";

const WEST = { x: 28.5, y: 7.5 };
const EAST = { x: 36.5, y: 9.5 };
const TREASURE = { x: 32.5, y: 4.5 };
const MAP = fieldOf(64, 16, { S: [WEST, EAST], $: [TREASURE] });

const SERVER_DELAY_MS = 300;
const TURNS = 11;

let browser: Browser;
beforeAll(async () => {
  browser = await launchBrowser();
});
afterAll(() => browser.close());

function sceneOf(page: Page): Promise<Scene> {
  return page.evaluate("window.nearfield.scene()");
}

async function avatarOn(page: Page, name: string) {
  return (await sceneOf(page)).avatars.find((avatar) => avatar.name === name);
}

function standingAt({ x, y }: { x: number; y: number }) {
  return { x: expect.closeTo(x, 0), y: expect.closeTo(y, 0), moving: false };
}

async function pointAt(page: Page, { x, y }: { x: number; y: number }): Promise<void> {
  const pixel: { x: number; y: number } = await page.evaluate(`window.nearfield.screenOf(${x}, ${y})`);
  await page.mouse.move(pixel.x, pixel.y);
}

async function click(page: Page): Promise<void> {
  await page.mouse.down();
  await page.mouse.up();
}

async function meet(...args: string[]) {
  const world = await startWorldOn(MAP, "--rules", "treasure", ...args);
  onTestFinished(() => world.stop());
  const join = async (name: string, proxy: number): Promise<Page> => {
    const page = await openPage(browser, `${world.url}/?proxy=${proxy}`);
    onTestFinished(() => page.context().close());
    await play(page, name);
    expect(await page.evaluate("window.nearfield.transport")).toBe("webrtc");
    expect(await page.evaluate("window.nearfield.proxy")).toBe(proxy);
    return page;
  };
  const ada = await join("Ada", 0);
  const bob = await join("Bob", 1);
  await expect.poll(() => avatarOn(ada, "Bob")).toBeDefined();
  await expect.poll(() => avatarOn(bob, "Ada")).toBeDefined();
  return { world, ada, bob };
}

test.each(["hybrid", "server"])("in %s mode they swap servers, race for a treasure, and one gets it", async (mode) => {
  const { world, ada, bob } = await meet("--mode", mode);
  const game = createGame((await fetchListing(world.url)).spec);
  expect([ownerAt(game, WEST.x, WEST.y), ownerAt(game, EAST.x, EAST.y)]).toEqual([0, 1]);
  await expect.poll(() => avatarOn(bob, "Ada")).toMatchObject(standingAt(WEST));
  await expect.poll(() => avatarOn(ada, "Bob")).toMatchObject(standingAt(EAST));

  // One after the other, to places equally far from the treasure and on either side of the border.
  const starts = { ada: { x: EAST.x, y: WEST.y }, bob: { x: WEST.x, y: WEST.y } };
  await pointAt(ada, starts.ada);
  await click(ada);
  await expect.poll(() => avatarOn(bob, "Ada")).toMatchObject(standingAt(starts.ada));
  await pointAt(bob, starts.bob);
  await click(bob);
  await expect.poll(() => avatarOn(ada, "Bob")).toMatchObject(standingAt(starts.bob));

  const pages = [ada, bob];
  const scenes = () => Promise.all(pages.map(sceneOf));
  const scores = async () => (await scenes()).map((scene) => scene.self?.score).sort();
  for (const scene of await scenes()) expect(scene.items).toMatchObject([{ kind: "treasure", ...TREASURE }]);
  await Promise.all(pages.map((page) => pointAt(page, TREASURE)));
  await Promise.all(pages.map(click));
  await expect.poll(scores).toEqual([0, ITEMS.treasure.points]);

  // Long enough for the loser's claim to be settled too.
  await ada.waitForTimeout(1500);
  expect(await scores()).toEqual([0, ITEMS.treasure.points]);
  for (const { self, items } of await scenes()) {
    expect(items).toEqual([]);
    expect(Math.hypot(self.avatar.x - TREASURE.x, self.avatar.y - TREASURE.y)).toBeLessThan(2);
  }
  expect(world.log().filter((line) => line.level >= 40)).toEqual([]);
});

/** From the key event in Ada's page until Bob's page holds her new heading, by the machine's one clock. */
async function turnDelaysMs(mode: string): Promise<number[]> {
  const { ada, bob } = await meet("--mode", mode, "--server-delay", String(SERVER_DELAY_MS));
  await ada.evaluate(() => addEventListener("keydown", () => Object.assign(window, { pressedMs: Date.now() }), true));
  const turn = async (key: string, east: number): Promise<number> => {
    await bob.evaluate((east) => {
      window.turned = new Promise((resolve) => {
        const timer = setInterval(() => {
          const avatar = window.nearfield.scene().avatars.find(({ name }) => name === "Ada");
          if (Math.cos(avatar.facing) * east < 0.9) return;
          clearInterval(timer);
          resolve(Date.now());
        }, 1);
      });
    }, east);
    await ada.keyboard.down(key);
    const seenMs: number = await bob.evaluate("window.turned");
    await ada.keyboard.up(key);
    await ada.waitForTimeout(100);
    return seenMs - (await ada.evaluate<number>("window.pressedMs"));
  };

  // These also give the proxies time to find each other.
  for (const [key, east] of [
    ["a", -1],
    ["d", 1],
    ["a", -1],
    ["d", 1],
  ] as const)
    await turn(key, east);
  const delays: number[] = [];
  for (let index = 0; index < TURNS; index++) delays.push(await (index % 2 === 0 ? turn("a", -1) : turn("d", 1)));
  delays.sort((a, b) => a - b);
  console.log(`Turn delay in ${mode} mode, servers ${SERVER_DELAY_MS} ms away: ${delays.join(", ")} ms`);
  return delays;
}

test("in hybrid mode a turn reaches the other page without the servers' delay", async () => {
  const median = (await turnDelaysMs("hybrid"))[TURNS >> 1];
  expect(median).toBeGreaterThanOrEqual(0);
  expect(median).toBeLessThan(SERVER_DELAY_MS / 2);
});

test("in server mode every turn waits for the servers", async () => {
  const [quickest] = await turnDelaysMs("server");
  expect(quickest).toBeGreaterThanOrEqual(SERVER_DELAY_MS);
});
