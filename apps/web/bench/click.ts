/** Whether a click across the 512² map drops a frame: `node apps/web/bench/click.ts`. */
import { play } from "../../../e2e/browser.ts";
import { startWorld } from "../../../e2e/world.ts";
import { frameGaps, report, summary } from "./measure.ts";

const CLICKS = 20;
/** One and a half frames at 60 Hz. */
const DROPPED_MS = 25;

const world = await startWorld("--map", "continent");
await report(world, async (open) => {
  const page = await open();
  await page.goto(world.url);
  await play(page, "Walker");
  await page.waitForTimeout(3000);

  const clickMs: number[] = [];
  const routeTiles: number[] = [];
  const gaps: number[] = [];
  for (let click = 0; click < CLICKS; click++) {
    const watching = frameGaps(page, 500);
    const { tookMs, tiles } = await page.evaluate(
      async (along) => {
        for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
        const minimap = document.querySelector('[aria-label="Minimap"] canvas') as HTMLElement;
        const box = minimap.getBoundingClientRect();
        const from = window.nearfield.scene()?.focus ?? { x: 0, y: 0 };
        const clientX = box.left + box.width * (from.x < 256 ? 0.94 : 0.06);
        const clientY = box.top + box.height * (from.y < 256 ? 1 - along : along);
        const startMs = performance.now();
        minimap.dispatchEvent(new PointerEvent("pointerdown", { bubbles: true, clientX, clientY }));
        const tookMs = performance.now() - startMs;
        const end = window.nearfield.scene()?.self?.route.at(-1) ?? from;
        return { tookMs, tiles: Math.hypot(end.x - from.x, end.y - from.y) };
      },
      0.06 + click * 0.01,
    );
    clickMs.push(tookMs);
    routeTiles.push(tiles);
    gaps.push(...(await watching));
  }
  return {
    clickMs: { first: clickMs[0], median: summary(clickMs).median, max: summary(clickMs).max },
    shortestReachTiles: Math.min(...routeTiles),
    frames: gaps.length,
    droppedFrames: gaps.filter((gapMs) => gapMs > DROPPED_MS).length,
    longestFrameMs: Math.max(...gaps),
  };
});
