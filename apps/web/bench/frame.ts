/**
 * The page's script time per frame while it watches a battle: `node apps/web/bench/frame.ts [BOTS]`.
 *
 * It is Chromium's own count of the CPU time of all script in the page, so it includes reading packets, `core.scene()`,
 * drawing, sound and the panels.
 */
import { join } from "node:path";
import { frameGaps, report, summary } from "./measure.ts";
import { serveReplay } from "./replay.ts";

const WARM_UP_MS = 3000;
const SECONDS = 15;

const bots = Number(process.argv[2] ?? 200);
const world = await serveReplay(join(import.meta.dirname, "arena.map"), bots, WARM_UP_MS + SECONDS * 1400);
await report(world, async (open) => {
  const page = await open();
  await page.goto(world.url);
  await page.getByRole("button", { name: "Watch" }).click();
  await page.getByLabel("Scores").waitFor();
  await page.waitForTimeout(WARM_UP_MS);

  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  const scriptMs = async (): Promise<number> => {
    const { metrics } = await devtools.send("Performance.getMetrics");
    return (metrics.find(({ name }) => name === "ScriptDuration")?.value ?? Number.NaN) * 1000;
  };
  const seconds: Record<"scriptMs" | "frames" | "avatars" | "alive" | "moving" | "projectiles", number>[] = [];
  for (let second = 0; second < SECONDS; second++) {
    const beforeMs = await scriptMs();
    const frames = (await frameGaps(page, 1000)).length;
    const spentMs = (await scriptMs()) - beforeMs;
    const counts = await page.evaluate(() => {
      const { avatars = [], projectiles = [] } = window.nearfield.scene() ?? {};
      return {
        avatars: avatars.length,
        alive: avatars.filter(({ alive }) => alive).length,
        moving: avatars.filter(({ moving }) => moving).length,
        projectiles: projectiles.length,
      };
    });
    seconds.push({ scriptMs: spentMs / (frames + 1), frames, ...counts });
  }
  const over = (field: keyof (typeof seconds)[number]) => summary(seconds.map((second) => second[field]));
  return {
    scriptMsPerFrame: { medianSecond: over("scriptMs").median, worstSecond: over("scriptMs").max },
    framesPerS: over("frames").median,
    avatarsInView: over("avatars").median,
    alive: over("alive").median,
    moving: over("moving").median,
    projectiles: over("projectiles").median,
  };
});
