/** Two real pages, on two proxies, over two region servers. */
import type { Page } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { avatarOn, launchBrowser, openPage, play } from "./browser.ts";
import { fieldOf } from "./field.ts";
import { startWorldOn } from "./world.ts";

export const WEST = { x: 28.5, y: 7.5 };
export const EAST = { x: 36.5, y: 9.5 };
export const TREASURE = { x: 32.5, y: 4.5 };
const MAP = fieldOf(64, 16, { S: [WEST, EAST], $: [TREASURE] });
/** A sword's length apart, on either side of the border between the servers. */
export const POSTS = [
  { x: 31.25, y: 8 },
  { x: 32.75, y: 8 },
];
const BATTLEFIELD = fieldOf(64, 16, {
  1: [{ x: 27, y: 8 }],
  2: [{ x: 36, y: 8 }],
  F: [{ x: 2, y: 2 }],
  P: [{ x: 61, y: 2 }],
});

export function meet(...args: string[]) {
  return meetOn(MAP, "--rules", "treasure", ...args);
}

/** As warriors of two teams, with Ada's base to the west. */
export function meetToFight(...args: string[]) {
  return meetOn(BATTLEFIELD, "--rules", "battle", ...args);
}

async function meetOn(mapText: string, ...args: string[]) {
  const [world, browser] = await Promise.all([startWorldOn(mapText, ...args), launchBrowser()]);
  onTestFinished(async () => void (await Promise.all([browser.close(), world.stop()])));
  const join = async (name: string, proxy: number): Promise<Page> => {
    const page = await openPage(browser, `${world.url}/?proxy=${proxy}`);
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
