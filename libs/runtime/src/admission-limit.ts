/** How many more players a process has the CPU for. */
import { performance } from "node:perf_hooks";

export const ADMISSION_SAMPLE_MS = 250;
/** The share of its time at work that admissions aim for. The rest is for the same players coming closer together. */
const AIM = 0.75;
/** From this share on it is out of CPU, unless admissions are what keeps it busy. */
const OVERLOADED = 0.7;
/** The same, below the floor. */
const SATURATED = 0.95;
/** How far the share must fall below its mark before newcomers are taken again. */
const RELIEF = 0.1;
/** So few players are not what keeps a process busy, and refusing one more would not help them. */
const FEW_PLAYERS = 16;
/** Medians of this many samples. A pause is one sample however long it lasts, and so moves neither. */
const SAMPLES = { ceiling: 3, overload: 12 };
/** A newcomer costs its share only once it has an avatar and a view, and is counted after this many samples. */
const SETTLING_SAMPLES = 3;
/** More growth than this over those samples means that joins are still being paid for. */
const STEADY_GROWTH = 1.1;

interface Sample {
  readonly busy: number;
  readonly players: number;
  /** Those who account for `busy`. */
  readonly settled: number;
}

function medianOf(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) / 2)] ?? 0;
}

function crowdAtAim(players: number, busy: number): number {
  return players * Math.sqrt(AIM / Math.max(busy, 1e-3));
}

/**
 * A player's cost shows only after admission, and at worst grows with the square of the crowd. So the crowd may grow
 * only to the size that would reach the aim by that law, and is measured again before it grows further.
 */
export class AdmissionLimit {
  /** Newcomers would wait in vain. Otherwise a lack of vacancies is likely to pass within a second or two. */
  overloaded = false;
  /** The share of the last seconds spent at work or waiting for a core, from 0 to 1. */
  busy = 0;
  readonly #floor: number;
  readonly #samples: Sample[] = [];
  #ceiling: number;

  /** Up to `floor` players are admitted unmeasured, so a small world notices neither start-up nor a noisy machine. */
  constructor(floor: number) {
    this.#floor = floor;
    this.#ceiling = floor;
  }

  /** `taken` includes those who were admitted and are still connecting. */
  vacancies(taken: number): number {
    return this.overloaded ? 0 : Math.max(0, this.#ceiling - taken);
  }

  /** Call it every `ADMISSION_SAMPLE_MS`, with the share of that time spent at work. */
  sample(busy: number, players: number): void {
    const samples = this.#samples;
    const settled = Math.min(players, samples.at(-SETTLING_SAMPLES)?.players ?? 0);
    if (samples.push({ busy, players, settled }) > SAMPLES.overload) samples.shift();
    this.busy = medianOf(samples.map((past) => past.busy));
    const ceiling = medianOf(samples.slice(-SAMPLES.ceiling).map((past) => crowdAtAim(past.settled, past.busy)));
    // Every lull would otherwise let more in, and no busy moment sends anyone out.
    const lasting = samples.length === SAMPLES.overload ? crowdAtAim(players, this.busy) : ceiling;
    this.#ceiling = Math.max(this.#floor, Math.floor(Math.min(ceiling, lasting)));

    const mark = players < this.#floor ? SATURATED : OVERLOADED;
    const steady = samples.length === SAMPLES.overload && players <= STEADY_GROWTH * (samples[0] as Sample).players;
    this.overloaded =
      players >= FEW_PLAYERS && (this.overloaded ? this.busy > mark - RELIEF : steady && this.busy >= mark);
  }
}

/** Reports the share of each sample in which this thread's event loop was not idle. Returns the function that stops it. */
export function watchBusy(report: (busy: number) => void): () => void {
  let last = performance.eventLoopUtilization();
  const timer = setInterval(() => {
    const now = performance.eventLoopUtilization();
    const { utilization } = performance.eventLoopUtilization(now, last);
    last = now;
    report(utilization || 0);
  }, ADMISSION_SAMPLE_MS).unref();
  return () => clearInterval(timer);
}
