/** What went wrong in a sweep, by case and seed. */
import { isDeepStrictEqual } from "node:util";
import { type Case, describeCase, finishedRuns, type Results, type Run } from "./results.ts";

/** One line for each case in which `matches` holds of some run, naming the seeds. */
function seedsWhere({ cases, runs }: Results, what: string, matches: (run: Run) => boolean): string[] {
  return [...Map.groupBy(runs.filter(matches), (run) => run.case)].map(
    ([index, found]) =>
      `${what} in ${describeCase(cases[index] as Case)}: seed${found.length > 1 ? "s" : ""} ${found.map(({ seed }) => seed)}`,
  );
}

export function troublesOf(results: Results): string[] {
  return [
    ...seedsWhere(results, "Violations", ({ violations }) => violations.length > 0),
    ...seedsWhere(results, "Failures", ({ error }) => error !== undefined),
  ];
}

export function disagreements(earlier: Results, results: Results): string[] {
  const recorded = new Map(finishedRuns(earlier).map((run) => [`${run.case}/${run.seed}`, run.metrics]));
  return seedsWhere(results, `Metrics differ from those of version ${earlier.version}`, (run) =>
    Object.entries(recorded.get(`${run.case}/${run.seed}`) ?? {}).some(
      ([name, value]) => !isDeepStrictEqual(run.metrics[name], value),
    ),
  );
}
