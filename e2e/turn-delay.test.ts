import { expect, test } from "vitest";
import { meet } from "./meeting.ts";

const SERVER_DELAY_MS = 300;
const TURNS = 11;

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
