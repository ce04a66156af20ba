import { monitorEventLoopDelay } from "node:perf_hooks";
import type { Load } from "./census.ts";

const RESOLUTION_MS = 10;

/** Says once a period how hard this process has worked. Returns the function that stops it. */
export function watchLoad(periodMs: number, report: (load: Load) => void): () => void {
  const gaps = monitorEventLoopDelay({ resolution: RESOLUTION_MS });
  gaps.enable();
  let last = { cpu: process.cpuUsage(), atMs: performance.now() };
  const timer = setInterval(() => {
    const { user, system } = process.cpuUsage(last.cpu);
    const cpuShare = (user + system) / 1000 / (performance.now() - last.atMs);
    const stallMs = Math.max(0, gaps.max / 1e6 - RESOLUTION_MS);
    last = { cpu: process.cpuUsage(), atMs: performance.now() };
    gaps.reset();
    report({ cpuShare, stallMs, residentBytes: process.memoryUsage.rss() });
  }, periodMs).unref();
  return () => {
    clearInterval(timer);
    gaps.disable();
  };
}
