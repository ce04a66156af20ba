import { CLASSES } from "@nearfield/rules";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { avatarOn, click, pointAt, sceneOf } from "./browser.ts";
import { meetToFight, POSTS } from "./meeting.ts";

const SERVER_DELAY_MS = 300;
const { health: FULL_HEALTH, damage: DAMAGE } = CLASSES.warrior;

/** Until the page holds that health for that player. It sets `window.heldMs`, by the machine's one clock. */
function awaitHealth(page: Page, name: string, health: number): Promise<void> {
  return page.evaluate(
    ([name, health]) => {
      window.heldMs = new Promise((resolve) => {
        const timer = setInterval(() => {
          if (window.nearfield.scene().avatars.find((avatar) => avatar.name === name).health > health) return;
          clearInterval(timer);
          resolve(Date.now());
        }, 1);
      });
    },
    [name, health],
  );
}

/** From the key event in the attacker's page until both pages hold the damage. They strike in turn until one dies. */
async function hitDelaysMs(mode: string, judge: string): Promise<number[]> {
  const { ada, bob } = await meetToFight("--mode", mode, "--server-delay", String(SERVER_DELAY_MS));
  const pages = [ada, bob];
  const names = ["Ada", "Bob"];
  for (const [index, page] of pages.entries()) {
    await page.evaluate(() =>
      addEventListener("keydown", () => Object.assign(window, { pressedMs: Date.now() }), true),
    );
    await click(page, POSTS[index]);
  }
  for (const [index, { x, y }] of POSTS.entries()) {
    const ready = { x: expect.closeTo(x, 0), y: expect.closeTo(y, 0), moving: false, shielded: false };
    for (const page of pages) await expect.poll(() => avatarOn(page, names[index])).toMatchObject(ready);
  }

  const delays: number[] = [];
  for (let blow = 0, health = FULL_HEALTH; health > 0; blow++) {
    const [attacker, victim] = [pages[blow % 2], 1 - (blow % 2)];
    if (victim === 1) health = Math.max(0, health - DAMAGE);
    await expect.poll(async () => (await sceneOf(attacker)).self.cooldownLeftMs).toBe(0);
    await pointAt(attacker, POSTS[victim]);
    await Promise.all(pages.map((page) => awaitHealth(page, names[victim], health)));
    await attacker.keyboard.press("Space");
    const heldMs = await Promise.all(pages.map((page) => page.evaluate<number>("window.heldMs")));
    delays.push(Math.max(...heldMs) - (await attacker.evaluate<number>("window.pressedMs")));
  }

  // The team's point is the servers' to take, so this shows that they agreed.
  await expect.poll(() => ada.getByLabel("Scores").innerText()).toMatch(/100.*99/s);
  for (const page of pages) expect(await avatarOn(page, "Ada")).toMatchObject({ health: FULL_HEALTH - 4 * DAMAGE });
  await ada.keyboard.press("Backquote");
  const overlay = () => ada.getByLabel("Network", { exact: true }).innerText();
  await expect.poll(overlay).toMatch(new RegExp(`Hits judged by\\s+${judge}\\s+Attack to hit\\s+\\d+ ms`));
  delays.sort((a, b) => a - b);
  console.log(`Hit delay in ${mode} mode, servers ${SERVER_DELAY_MS} ms away: ${delays.join(", ")} ms`);
  return delays;
}

test("in hybrid mode a sword hit shows in both pages without the servers' delay", async () => {
  const delays = await hitDelaysMs("hybrid", "victim's proxy");
  expect(delays[0]).toBeGreaterThanOrEqual(0);
  expect(delays[delays.length >> 1]).toBeLessThan(SERVER_DELAY_MS / 2);
});

test("in server mode every hit waits for the servers", async () => {
  const [quickest] = await hitDelaysMs("server", "server");
  expect(quickest).toBeGreaterThanOrEqual(SERVER_DELAY_MS);
});
