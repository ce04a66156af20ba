import { USUAL_TUNING } from "@nearfield/games/battle";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { avatarOn, click, pointAt, sceneOf } from "./browser.ts";
import { meetToFight, POSTS } from "./meeting.ts";

const SERVER_DELAY_MS = 300;
const { health: FULL_HEALTH, damage: DAMAGE } = USUAL_TUNING.warrior;
/** They leave both players one blow from death. */
const BLOWS = 8;
const LAST_HEALTH = FULL_HEALTH - (BLOWS / 2) * DAMAGE;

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

/**
 * They strike in turn. Each blow is timed from the key event in the attacker's page until both pages hold the damage.
 */
async function duel(mode: string, judge: string) {
  const { world, ada, bob } = await meetToFight("--mode", mode, "--server-delay", String(SERVER_DELAY_MS));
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
  for (let blow = 0; blow < BLOWS; blow++) {
    const [attacker, victim] = [pages[blow % 2], 1 - (blow % 2)];
    const health = FULL_HEALTH - (Math.floor(blow / 2) + 1) * DAMAGE;
    await expect.poll(async () => (await sceneOf(attacker)).self.cooldownLeftMs).toBe(0);
    await pointAt(attacker, POSTS[victim]);
    await Promise.all(pages.map((page) => awaitHealth(page, names[victim], health)));
    await attacker.keyboard.press("Space");
    const heldMs = await Promise.all(pages.map((page) => page.evaluate<number>("window.heldMs")));
    delays.push(Math.max(...heldMs) - (await attacker.evaluate<number>("window.pressedMs")));
  }

  delays.sort((a, b) => a - b);
  console.log(`Hit delay in ${mode} mode, servers ${SERVER_DELAY_MS} ms away: ${delays.join(", ")} ms`);
  await ada.keyboard.press("Backquote");
  const overlay = () => ada.getByLabel("Network", { exact: true }).innerText();
  await expect.poll(overlay).toMatch(new RegExp(`Hits judged by\\s+${judge}\\s+Attack to hit\\s+\\d+ ms`));
  await expect.poll(async () => (await sceneOf(ada)).self.cooldownLeftMs).toBe(0);
  return { world, ada, bob, delays };
}

test("in hybrid mode hits show without the servers' delay, and a death that they do not confirm is mended", async () => {
  const { world, ada, bob, delays } = await duel("hybrid", "victim's proxy");
  expect(delays[0]).toBeGreaterThanOrEqual(0);
  expect(delays[BLOWS / 2]).toBeLessThan(SERVER_DELAY_MS / 2);

  const status = (page: Page) => page.getByRole("status").innerText();
  world.child.kill("SIGSTOP");
  try {
    await ada.keyboard.press("Space");
    // A proxy allows for a stalled server for 3 s.
    const patient = { timeout: 20_000 };
    await Promise.all([
      expect.poll(() => status(ada), patient).toBe("That blow did not count: Bob is alive"),
      expect.poll(() => status(bob), patient).toBe("That blow did not count: you are alive"),
    ]);
    expect(await avatarOn(ada, "Bob")).toMatchObject({ alive: true, health: LAST_HEALTH });
    expect(await ada.getByLabel("Kill feed").innerText()).toBe("");
  } finally {
    world.child.kill("SIGCONT");
  }

  await ada.keyboard.down("Space");
  await bob.getByText("Defeated by").waitFor();
  expect(await status(bob)).not.toContain("alive");
  // The team's point is the servers' to take, so they counted every blow too.
  await expect.poll(() => ada.getByLabel("Scores").innerText()).toMatch(/100.*99/s);
});

test("in server mode every hit waits for the servers", async () => {
  const { delays } = await duel("server", "server");
  expect(delays[0]).toBeGreaterThanOrEqual(SERVER_DELAY_MS);
});
