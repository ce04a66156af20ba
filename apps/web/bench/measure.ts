/** What the page's benchmarks share: a real browser, and a stopwatch in the page. */
import type { Page } from "playwright-core";
import { launchBrowser, openPage } from "../../../e2e/browser.ts";
import type { World } from "../../../e2e/world.ts";

/** Runs `measure` with a way to open laptop-sized pages, prints its result, and stops everything. */
export async function report(
  world: Pick<World, "stop">,
  measure: (open: () => Promise<Page>) => Promise<object>,
): Promise<void> {
  const browser = await launchBrowser();
  try {
    const result = await measure(() => openPage(browser, "about:blank", { viewport: { width: 1280, height: 720 } }));
    const rounded = (_: string, value: unknown): unknown =>
      typeof value === "number" ? Number(value.toFixed(2)) : value;
    console.log(JSON.stringify(result, rounded, 2));
  } finally {
    await browser.close();
    await world.stop();
  }
}

export function summary(samples: readonly number[]): { median: number; p99: number; max: number } {
  const sorted = samples.toSorted((a, b) => a - b);
  const at = (share: number): number => sorted[Math.floor(share * (sorted.length - 1))] ?? Number.NaN;
  return { median: at(0.5), p99: at(0.99), max: at(1) };
}

/** The times from each frame to the next, for `lengthMs`. */
export function frameGaps(page: Page, lengthMs: number): Promise<number[]> {
  return page.evaluate(async (lengthMs) => {
    const gaps: number[] = [];
    const startMs = await new Promise(requestAnimationFrame);
    for (let lastMs = startMs; lastMs - startMs < lengthMs; ) {
      const nowMs = await new Promise(requestAnimationFrame);
      gaps.push(nowMs - lastMs);
      lastMs = nowMs;
    }
    return gaps;
  }, lengthMs);
}
