import type { Browser } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { launchBrowser, openPage } from "./browser.ts";
import { startWorld, type World } from "./world.ts";

let world: World;
let browser: Browser;

beforeAll(async () => {
  [world, browser] = await Promise.all([startWorld("--map", "duel", "--proxies", "1"), launchBrowser()]);
});

afterAll(async () => {
  await Promise.all([browser?.close(), world?.stop()]);
});

test("the lab loads only when asked for, shows how the modes differ, and obeys its controls", async () => {
  const page = await openPage(browser, world.url);
  const errors: Error[] = [];
  page.on("pageerror", (error) => errors.push(error));
  const loaded = (): Promise<string> =>
    page.evaluate("performance.getEntriesByType('resource').map((e) => e.name).join()");
  const link = page.getByRole("link", { name: /^Lab/ });
  await link.waitFor();
  expect(await loaded()).not.toContain("/assets/lab-");
  await link.click();

  const panel = (name: string) => page.getByRole("region", { name, exact: true });
  const reading = async (mode: string, term: string): Promise<number> =>
    Number.parseFloat(await panel(mode).locator(`dt:text-is("${term}") + dd`).innerText());
  await expect.poll(() => reading("Client authority", "Taken twice")).toBeGreaterThan(0);
  expect(await loaded()).toContain("/assets/lab-");
  expect(await reading("Hybrid", "Taken twice")).toBe(0);
  expect(await reading("Server authority", "Turn delay")).toBeGreaterThan(3 * (await reading("Hybrid", "Turn delay")));

  await page.getByLabel("Round trip to the server").fill("500");
  await expect.poll(() => reading("Server authority", "Turn delay")).toBeGreaterThan(300);
  expect(await reading("Hybrid", "Turn delay")).toBeLessThan(100);

  await page.getByRole("button", { name: "Pause" }).click();
  const fieldAtStart = async (seed: string): Promise<string> => {
    await page.getByLabel("Seed").fill(seed);
    await page.getByRole("button", { name: "Restart" }).click();
    expect(await page.getByRole("timer").innerText()).toBe("0.0 s");
    return page.evaluate("document.querySelector('canvas').toDataURL()");
  };
  const seven = await fieldAtStart("7");
  expect((await fieldAtStart("8")) === seven).toBe(false);
  expect((await fieldAtStart("7")) === seven).toBe(true);

  await page.getByLabel("Sword fight").check();
  await page.getByRole("button", { name: "Resume" }).click();
  await expect.poll(() => reading("Server authority", "Hit, two sites")).toBeGreaterThan(500);
  expect(await reading("Hybrid", "Hit, two sites")).toBeLessThan(100);
  expect(errors).toEqual([]);
});
