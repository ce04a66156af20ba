/** The folder that a sweep writes. */
import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { CONFIDENCE } from "@nearfield/lab";
import { InputError } from "@nearfield/world";
import Papa from "papaparse";
import writeFileAtomic from "write-file-atomic";
import {
  type Case,
  describeCase,
  finishedRuns,
  plannedRuns,
  RESULTS_FILE,
  type Results,
  variedKeys,
} from "./results.ts";
import { type SummaryRow, summarise } from "./summary.ts";

const TRACES_FOLDER = "traces";
/** Without it, Excel reads UTF-8 as the system's code page. */
const BYTE_ORDER_MARK = "\ufeff";

/** Makes the folder, which must be new or empty. Left out, it is the first of `results/NAME-1`, `-2`... that is free. */
export function claimFolder(given: string | undefined, name: string): string {
  try {
    if (given === undefined) return claimNumberedFolder(name);
    mkdirSync(given, { recursive: true });
    if (readdirSync(given).length === 0) return given;
  } catch (error) {
    throw new InputError(`Cannot write results to ${given ?? "results"}: ${(error as Error).message}`);
  }
  throw new InputError(`${given} is not empty. Give --out a new folder, or finish an interrupted sweep with --resume.`);
}

function claimNumberedFolder(name: string): string {
  const stem = [...name.replace(/[^\p{L}\p{N}]+/gu, "-")].slice(0, 40).join("");
  for (let number = 1; ; number++) {
    const folder = join("results", `${stem}-${number}`);
    if (mkdirSync(folder, { recursive: true }) !== undefined) return folder;
  }
}

export function traceFile(folder: string, index: number, seed: number): string {
  return join(folder, TRACES_FOLDER, `case-${index}-seed-${seed}.jsonl`);
}

/** The results as JSON shows them, with what follows from them. */
export function withSummary(
  results: Results,
): Results & { complete: boolean; confidence: number; summary: SummaryRow[] } {
  const { maps, runs, ...plan } = results;
  const complete = finishedRuns(results).length === plannedRuns(results);
  return { ...plan, complete, confidence: CONFIDENCE, summary: summarise(results), runs, maps };
}

/** Each file is replaced whole, so a kill at any moment leaves the last good one. */
export function writeResults(folder: string, results: Results): void {
  const files = {
    [RESULTS_FILE]: `${JSON.stringify(withSummary(results), null, 1)}\n`,
    "runs.csv": runsCsv(results),
    "summary.csv": summaryCsv(results, summarise(results)),
    "settings.csv": settingsCsv(results),
  };
  for (const [name, text] of Object.entries(files)) writeFileAtomic.sync(join(folder, name), text);
}

/** Nested settings under the dotted keys that `--set` takes. A list stays one value. */
export function flatten(settings: object, prefix = ""): [string, unknown][] {
  return Object.entries(settings).flatMap(([key, value]): [string, unknown][] =>
    value !== null && typeof value === "object" && !Array.isArray(value)
      ? flatten(value, `${prefix}${key}.`)
      : [[prefix + key, value]],
  );
}

/** Text that a spreadsheet would run as a formula gets an apostrophe in front. Numbers stay numbers. */
function csv(rows: readonly (readonly unknown[])[]): string {
  const cells = rows.map((row) => row.map((cell) => (cell && typeof cell === "object" ? JSON.stringify(cell) : cell)));
  return `${BYTE_ORDER_MARK}${Papa.unparse(cells, { escapeFormulae: /^[=+\-@\t\r]/ })}\r\n`;
}

function caseColumns(results: Results): string[] {
  return ["formatVersion", "version", "scenario", "case", "mode", "variant", ...variedKeys(results)];
}

function caseCells({ formatVersion, version, name, cases }: Results, index: number): unknown[] {
  const { mode, variant, parameters } = cases[index] as Case;
  return [formatVersion, version, name, index, mode, variant, ...Object.values(parameters)];
}

function runsCsv(results: Results): string {
  const metrics = results.metrics.map(({ name }) => name);
  return csv([
    [...caseColumns(results), "seed", ...metrics, "error"],
    ...results.runs.map((run) => [
      ...caseCells(results, run.case),
      run.seed,
      ...metrics.map((metric) => run.metrics[metric]),
      run.error?.split("\n")[0],
    ]),
  ]);
}

function summaryCsv(results: Results, summary: readonly SummaryRow[]): string {
  const paired = ["against", "pairs", "difference", "differenceLow", "differenceHigh"];
  return csv([
    [...caseColumns(results), "metric", "unit", "n", "mean", "low", "high", ...paired],
    ...summary.map(({ difference, ...row }) => [
      ...caseCells(results, row.case),
      ...[row.metric, row.unit, row.n, row.mean, row.low, row.high],
      row.against === null ? null : describeCase(results.cases[row.against] as Case),
      ...[difference?.n, difference?.mean, difference?.low, difference?.high],
    ]),
  ]);
}

function settingsCsv(results: Results): string {
  return csv([
    ["case", "setting", "value"],
    ...results.cases.flatMap(({ scenario }, index) =>
      flatten(scenario)
        .filter(([key]) => key !== "seed")
        .map(([key, value]) => [index, key, value]),
    ),
  ]);
}
