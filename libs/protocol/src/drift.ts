const KEPT_READINGS = 48;
const READING_GAP_MS = 400;
const LEAST_SPAN_MS = 1500;
/** A trend that adds up to less than this, past the readings' own scatter, may be only a change in the network's delay. */
const NOISE_MS = 40;
const MOST_SHARE = 0.06;

/** How far the source's time, as it arrived at `atMs`, was ahead of the local clock. */
export interface Reading {
  readonly atMs: number;
  readonly leadMs: number;
}

function slope(from: Reading, to: Reading): number {
  return (to.leadMs - from.leadMs) / (to.atMs - from.atMs);
}

/**
 * How much faster a source's clock runs than the local one. Delay only ever lowers a reading, so the true line lies
 * on top of them all: it is the edge of their upper hull that spans the middle of their time.
 */
export class Drift {
  share = 0;
  private readonly readings: Reading[] = [];

  observe(reading: Reading): void {
    const { readings } = this;
    if (reading.atMs - (readings.at(-1)?.atMs ?? Number.NEGATIVE_INFINITY) < READING_GAP_MS) return;
    if (readings.push(reading) > KEPT_READINGS) readings.shift();
    const spanMs = reading.atMs - (readings[0] as Reading).atMs;
    if (spanMs < LEAST_SPAN_MS) return;

    const hull: Reading[] = [];
    for (const next of readings) {
      while (
        hull.length > 1 &&
        slope(hull.at(-2) as Reading, hull.at(-1) as Reading) <= slope(hull.at(-1) as Reading, next)
      )
        hull.pop();
      hull.push(next);
    }
    const end = hull.findIndex(({ atMs }) => atMs > reading.atMs - spanMs / 2);
    const from = hull[end - 1] as Reading;
    const share = slope(from, hull[end] as Reading);
    const belowMs = readings.map(({ atMs, leadMs }) => from.leadMs + (atMs - from.atMs) * share - leadMs);
    belowMs.sort((a, b) => a - b);
    // Any two readings lie on a line, such as one from before a queue drained and one from after.
    if ((belowMs[2] ?? NOISE_MS) >= NOISE_MS / 2) return;
    const noiseMs = NOISE_MS + (belowMs[belowMs.length >> 1] as number);
    this.share = Math.abs(share) * spanMs < noiseMs ? 0 : Math.min(MOST_SHARE, Math.max(-MOST_SHARE, share));
  }
}
