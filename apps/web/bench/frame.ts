/**
 * The page's script time per frame while it watches a real battle: `node apps/web/bench/frame.ts [BOTS]`.
 *
 * It is Chromium's own count of the CPU time of all script in the page, so it includes reading packets, `core.scene()`,
 * drawing, sound and the panels. The world runs on the same machine.
 */
import { startWorld } from "../../../e2e/world.ts";
import { frameGaps, report, summary } from "./measure.ts";

const bots = process.argv[2] ?? "200";
const SECONDS = 15;

const ARENA = "apps/web/bench/arena.map";

const world = await startWorld("--map", ARENA, "--bots", bots, "--proxies", "1", "--servers", "1");
await report(world, async (open) => {
  const page = await open();
  await page.goto(world.url);
  await page.getByRole("button", { name: "Watch" }).click();
  await page.waitForFunction((bots) => (window.nearfield.scene()?.avatars.length ?? 0) >= bots, Number(bots), {
    polling: 500,
    timeout: 90_000,
  });
  await page.getByLabel("Minimap").click();
  await page.waitForTimeout(5000);

  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  const scriptMs = async (): Promise<number> => {
    const { metrics } = await devtools.send("Performance.getMetrics");
    return (metrics.find(({ name }) => name === "ScriptDuration")?.value ?? Number.NaN) * 1000;
  };
  const seconds = [];
  for (let second = 0; second < SECONDS; second++) {
    const beforeMs = await scriptMs();
    const frames = (await frameGaps(page, 1000)).length;
    const perFrameMs = ((await scriptMs()) - beforeMs) / (frames + 1);
    const avatars = await page.evaluate(() => window.nearfield.scene()?.avatars.map(({ alive }) => alive) ?? []);
    seconds.push({ perFrameMs, frames, inView: avatars.length, alive: avatars.filter(Boolean).length });
  }
  const { median, max } = summary(seconds.map(({ perFrameMs }) => perFrameMs));
  return {
    scriptMsPerFrame: { medianSecond: median, worstSecond: max },
    framesPerS: summary(seconds.map(({ frames }) => frames)).median,
    avatarsInView: summary(seconds.map(({ inView }) => inView)).median,
    alive: summary(seconds.map(({ alive }) => alive)).median,
  };
});
