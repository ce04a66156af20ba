/** Summaries of independent runs, with one value for each seed. */
import jStat from "jstat";

export const CONFIDENCE = 0.95;

export interface Estimate {
  readonly n: number;
  readonly mean: number;
  /** Student's t interval for the mean. One value gives none. */
  readonly low: number | null;
  readonly high: number | null;
}

export function estimateMean(values: readonly number[]): Estimate | undefined {
  const n = values.length;
  if (n === 0) return undefined;
  const mean = jStat.mean([...values]);
  if (n === 1) return { n, mean, low: null, high: null };
  const standardError = jStat.stdev([...values], true) / Math.sqrt(n);
  const margin = jStat.studentt.inv((1 + CONFIDENCE) / 2, n - 1) * standardError;
  return { n, mean, low: mean - margin, high: mean + margin };
}

/** The mean of `values` less `baseline`, over the seeds that both hold. Pairing cancels what a seed does to both. */
export function estimateDifference(
  values: ReadonlyMap<number, number>,
  baseline: ReadonlyMap<number, number>,
): Estimate | undefined {
  return estimateMean(
    [...values].flatMap(([seed, value]) => {
      const other = baseline.get(seed);
      return other === undefined ? [] : [value - other];
    }),
  );
}
