import { monitorEventLoopDelay } from "node:perf_hooks";
import { z } from "zod";

const amount = z.number().min(0).max(1e9);

export const Load = z.object({
  /** Of one core. */
  cpuShare: amount,
  /** The longest that the process was kept from its timers. */
  stallMs: amount,
  residentBytes: z.int().min(0),
});
export type Load = z.infer<typeof Load>;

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
