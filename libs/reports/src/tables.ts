/** A summary as rows of text, for the terminal and for the report. */
import { CONFIDENCE, type MetricInfo } from "@nearfield/lab";
import { armOf, type Case, describeCase, describeParameters, type Results } from "@nearfield/sweeps/results";
import { formatDifference, formatEstimate, type SummaryRow } from "@nearfield/sweeps/summary";

export interface TextTable {
  readonly caption: string;
  readonly head: readonly string[];
  readonly rows: readonly (readonly string[])[];
  /** How many columns, from the left, hold names. */
  readonly nameColumns: number;
}

const INTERVAL = `± half of the ${CONFIDENCE * 100}% confidence interval`;

/** What the differences of a sweep are measured from. */
export function baselineName({ cases }: Results): string | undefined {
  const [first, ...others] = [...new Set(cases.flatMap(({ against }) => against ?? []))].map((at) => cases[at] as Case);
  return first && (others.length === 0 ? describeCase(first) : armOf(first));
}

function tabulate(
  caption: string,
  summary: readonly SummaryRow[],
  metrics: readonly MetricInfo[],
  format: (row: SummaryRow) => string,
): TextTable {
  const arms = [...new Set(summary.map(armOf))];
  const varied = summary.some(({ parameters }) => Object.keys(parameters).length > 0);
  const rows = metrics.flatMap(({ name, unit }) => {
    const measured = summary.filter(({ metric }) => metric === name);
    const byPlace = Map.groupBy(measured, ({ parameters }) => describeParameters(parameters));
    return [...byPlace].map(([place, group], index) => [
      ...(index === 0 ? [name, unit] : ["", ""]),
      ...(varied ? [place] : []),
      ...arms.map((arm) => group.flatMap((row) => (armOf(row) === arm ? format(row) : []))[0] ?? "–"),
    ]);
  });
  const names = ["metric", "unit", ...(varied ? ["at"] : [])];
  return { caption, head: [...names, ...arms], rows, nameColumns: names.length };
}

export function summaryTables(results: Results, summary: SummaryRow[], metrics: readonly MetricInfo[]): TextTable[] {
  const seeds = summary.reduce((most, { n }) => Math.max(most, n), 0);
  const fewer = (n: number): string => (n < seeds ? ` (n=${n})` : "");
  const means = tabulate(
    seeds === 1 ? "One seed, so there are no confidence intervals" : `Means over ${seeds} seeds, ${INTERVAL}`,
    summary,
    metrics,
    (row) => formatEstimate(row) + fewer(row.n),
  );
  const differences = tabulate(
    `Differences from ${baselineName(results)}, paired by seed${seeds === 1 ? "" : `, ${INTERVAL}`}`,
    summary.filter(({ difference }) => difference),
    metrics,
    ({ difference }) => (difference ? formatDifference(difference) + fewer(difference.n) : "–"),
  );
  return [means, differences].filter(({ rows }) => rows.length > 0);
}
