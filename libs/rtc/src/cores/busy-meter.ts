import type { EventLoopUtilization } from "node:perf_hooks";

/** Of each second's sample. A burst of joins that lasts under three seconds does not make a thread half busy. */
const WEIGHT = 0.2;

export const SAMPLE_MS = 1000;

interface Loop {
  eventLoopUtilization(since?: EventLoopUtilization): EventLoopUtilization;
}

/** The share of recent time that a thread's event loop did not spend waiting. */
export class BusyMeter {
  share = 0;
  readonly #loop: Loop;
  #last: EventLoopUtilization;

  constructor(loop: Loop) {
    this.#loop = loop;
    this.#last = loop.eventLoopUtilization();
  }

  sample(): void {
    this.share += WEIGHT * ((this.#loop.eventLoopUtilization(this.#last).utilization || 0) - this.share);
    this.#last = this.#loop.eventLoopUtilization();
  }
}
