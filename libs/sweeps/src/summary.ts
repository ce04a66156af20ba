import { type Estimate, estimateDifference, estimateMean, METRICS, type MetricInfo } from "@nearfield/lab";
import { InputError } from "@nearfield/world";
import type { Case, Results } from "./results.ts";

/** One metric of one case, over its seeds. */
export interface SummaryRow extends Estimate, Pick<Case, "mode" | "variant" | "parameters" | "against"> {
  readonly case: number;
  readonly metric: string;
  readonly unit: string;
  /** This case less the case `against`, paired by seed. */
  readonly difference: Estimate | null;
}

/** In the order of the metrics, then of the cases. A metric that no run of a case measured has no row. */
export function summarise({ cases, runs, metrics }: Results): SummaryRow[] {
  return metrics.flatMap(({ name: metric, unit }) => {
    const bySeed = cases.map(() => new Map<number, number>());
    for (const run of runs) {
      const value = run.metrics[metric];
      if (typeof value === "number") bySeed[run.case]?.set(run.seed, value);
    }
    return cases.flatMap(({ mode, variant, parameters, against }, index) => {
      const values = bySeed[index] as Map<number, number>;
      const estimate = estimateMean([...values.values()]);
      if (!estimate) return [];
      const baseline = against === null ? undefined : bySeed[against];
      const difference = (baseline && estimateDifference(values, baseline)) ?? null;
      return { case: index, mode, variant, parameters, metric, unit, ...estimate, against, difference };
    });
  });
}

const HEADLINES = [
  "turnDelayMeanMs",
  "turnDelaySameSiteMeanMs",
  "turnDelayP99Ms",
  "hitDelayMeanMs",
  "hitDelaySameSiteMeanMs",
  "positionErrorMeanTiles",
  "shownErrorMeanTiles",
  "responseMeanMs",
  "duplicatePickups",
  "farWinShare",
  "earlierWinShare",
  "clientAuthorityShare",
  "correctionsPerMinute",
  "proxyWorldShare",
  "serverOutBytesPerS",
  "violations",
];

/** The metrics named in `list`, which may be "all". Without one, the headline metrics and an extension's. */
export function chooseMetrics({ metrics }: Results, list: string | undefined): MetricInfo[] {
  if (list === "all") return metrics;
  if (list === undefined) {
    const own = metrics.filter(({ name }) => !METRICS.some((builtIn) => builtIn.name === name));
    return [...own, ...HEADLINES.flatMap((wanted) => metrics.filter(({ name }) => name === wanted))];
  }
  return list.split(",").map((wanted) => {
    const found = metrics.find(({ name }) => name === wanted.trim());
    if (found) return found;
    throw new InputError(`--metrics: "${wanted}" is not "all" or one of ${metrics.map(({ name }) => name).join(", ")}`);
  });
}

const FIGURES = new Intl.NumberFormat("en", { maximumSignificantDigits: 3, useGrouping: false });

/** Anything smaller is the rounding of floating-point sums. */
const NOISE = 1e-9;

function formatNumber(value: number): string {
  if (Math.abs(value) < NOISE) return "0";
  return Math.abs(value) >= 1000 ? value.toFixed(0) : FIGURES.format(value);
}

/** The mean and half of its interval, as in "85.2 ± 1.3". */
export function formatEstimate({ mean, high }: Estimate): string {
  return high === null
    ? formatNumber(mean)
    : `${formatNumber(mean)} ± ${formatNumber(Number((high - mean).toPrecision(2)))}`;
}

export function formatDifference(difference: Estimate): string {
  return `${difference.mean >= NOISE ? "+" : ""}${formatEstimate(difference)}`;
}
