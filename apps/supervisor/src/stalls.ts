import { watchLoad } from "@nearfield/runtime";

const PERIOD_MS = 1000;

/** Says once a second for how long, at worst, this process was kept from its timers. */
export function watchStalls(report: (stallMs: number) => void): void {
  watchLoad(PERIOD_MS, ({ stallMs }) => report(stallMs));
}
