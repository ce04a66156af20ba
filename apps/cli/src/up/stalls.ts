import { monitorEventLoopDelay } from "node:perf_hooks";

const RESOLUTION_MS = 10;
const PERIOD_MS = 1000;

/** Says once a second for how long, at worst, this process was kept from its timers. */
export function watchStalls(report: (stallMs: number) => void): void {
  const gaps = monitorEventLoopDelay({ resolution: RESOLUTION_MS });
  gaps.enable();
  setInterval(() => {
    report(Math.max(0, gaps.max / 1e6 - RESOLUTION_MS));
    gaps.reset();
  }, PERIOD_MS).unref();
}
