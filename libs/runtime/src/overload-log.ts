import type { AdmissionLimit } from "./admission-limit.ts";
import type { Logger } from "./log.ts";

const SUMMARY_GAP_MS = 10_000;

/** Says when a process runs out of CPU and when it has some again, and sums up its refusals in place of a line for each. */
export class OverloadLog {
  readonly #log: Logger;
  readonly #refusals = new Map<string, number>();
  #overloaded = false;
  #summedMs = Number.NEGATIVE_INFINITY;

  constructor(log: Logger) {
    this.#log = log;
  }

  count(reason: string): void {
    this.#refusals.set(reason, (this.#refusals.get(reason) ?? 0) + 1);
  }

  /** Call it after each sample. */
  follow({ overloaded, busy }: AdmissionLimit, players: number, nowMs: number): void {
    if (overloaded !== this.#overloaded) {
      const news = overloaded ? "out of CPU; refusing newcomers" : "no longer out of CPU; taking newcomers";
      this.#log.warn({ busyPercent: Math.round(100 * busy), players }, news);
    }
    this.#overloaded = overloaded;
    if (this.#refusals.size === 0 || nowMs - this.#summedMs < SUMMARY_GAP_MS) return;
    this.#log.warn({ refusals: Object.fromEntries(this.#refusals), players }, "refused newcomers for lack of CPU");
    this.#refusals.clear();
    this.#summedMs = nowMs;
  }
}
