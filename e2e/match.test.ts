import type { SceneSelf } from "@nearfield/client-core";
import { USUAL_TUNING } from "@nearfield/games/battle";
import type { Page } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { click, launchBrowser, openPage, play, sceneOf } from "./browser.ts";
import { fieldOf } from "./field.ts";
import { startWorldOn } from "./world.ts";

/** The two servers meet at x = 16, between the bases. */
const POTION = { x: 13.5, y: 9.5 };
const FLAG = { x: 15.5, y: 2.5 };
const FIELD = fieldOf(32, 14, { 1: [{ x: 9, y: 9 }], 2: [{ x: 21, y: 9 }], F: [FLAG], P: [POTION] });

const selfOf = async (page: Page): Promise<SceneSelf> => (await sceneOf(page)).self as SceneSelf;
const textOf = (page: Page, label: string): Promise<string> => page.getByLabel(label, { exact: true }).innerText();

test("two people play a whole match: join, fight, drink, die, respawn, capture, result, next match", async () => {
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const world = await startWorldOn(FIELD, "--match-seconds", "50", "--result-seconds", "5");
  onTestFinished(() => world.stop());
  const errors: Error[] = [];
  const join = async (name: string, proxy: number, className: string, team: string): Promise<Page> => {
    const page = await openPage(browser, `${world.url}/?proxy=${proxy}`, { viewport: { width: 960, height: 576 } });
    page.on("pageerror", (error) => errors.push(error));
    await page.getByText(className, { exact: true }).click();
    await page.getByRole("radio", { name: team }).press("Space");
    await play(page, name);
    await page.getByRole("button", { name: "Got it" }).click();
    return page;
  };
  const [knight, hunter] = await Promise.all([
    join("Knight", 0, "warrior", "Azure"),
    join("Hunter", 1, "archer", "Ember"),
  ]);
  expect((await selfOf(knight)).avatar).toMatchObject({ className: "warrior", team: 0 });
  expect((await selfOf(hunter)).avatar).toMatchObject({ className: "archer", team: 1 });

  await click(knight, POTION);
  await click(hunter, { x: 20.5, y: 9.5 });
  await expect.poll(async () => (await selfOf(knight)).potions).toBe(1);
  for (const page of [knight, hunter]) {
    await expect.poll(async () => (await selfOf(page)).avatar).toMatchObject({ moving: false, shielded: false });
  }

  await click(hunter, (await selfOf(knight)).avatar, "right");
  const { health } = USUAL_TUNING.warrior;
  await expect
    .poll(() => textOf(knight, "Your avatar"))
    .toContain(`${health - USUAL_TUNING.archer.damage} / ${health}`);
  await knight.keyboard.press("KeyQ");
  await expect.poll(() => selfOf(knight)).toMatchObject({ potions: 0, avatar: { health } });

  await click(knight, (await selfOf(hunter)).avatar);
  await expect.poll(() => hunter.getByRole("status").innerText()).toMatch(/Defeated by\s*Knight/);
  expect(await textOf(knight, "Kill feed")).toMatch(/Knight.*Hunter/s);
  await click(knight, FLAG);
  await expect.poll(async () => (await selfOf(hunter)).avatar).toMatchObject({ alive: true, health: 100 });

  const holderSeenBy = async (page: Page) => (await sceneOf(page)).items.find(({ kind }) => kind === "flag")?.team;
  await expect.poll(() => holderSeenBy(hunter)).toBe(0);
  await click(knight, POTION);

  await expect.poll(() => textOf(knight, "Result"), { timeout: 60_000 }).toContain("Victory! Azure wins");
  await expect.poll(() => textOf(hunter, "Result")).toMatch(/^Azure wins.*Ember\s+99.*Hunter\s+0\s+0\s+1/s);

  await knight.getByLabel("Result").waitFor({ state: "detached" });
  await expect.poll(() => holderSeenBy(knight)).toBeUndefined();
  await expect.poll(() => selfOf(knight)).toMatchObject({ score: 0, avatar: { alive: true } });
  expect(errors).toEqual([]);
});
