import { availableParallelism } from "node:os";
import { dirname } from "node:path";
import { isDeepStrictEqual, stripVTControlCharacters } from "node:util";
import { parseScenario } from "@nearfield/lab";
import { InputError } from "@nearfield/world";
import { MultiBar } from "cli-progress";
import Table from "cli-table3";
import { Command, InvalidArgumentError, Option } from "commander";
import { loadFiles } from "./load-scenario.ts";
import { type PlanOptions, planSweep, provenance } from "./plan.ts";
import { claimFolder, withSummary, writeResults } from "./result-files.ts";
import { type Case, describeCase, finishedRuns, plannedRuns, type Results, type Run, readResults } from "./results.ts";
import { logToStandardError, stdout } from "./stdout.ts";
import { chooseMetrics, summarise } from "./summary.ts";
import { sweep } from "./sweep.ts";
import { summaryTables, type TextTable } from "./tables.ts";

const MAX_JOBS = 256;
const CHECKPOINT_MS = 5000;
/** How often progress is logged where there is no terminal. */
const LOG_PROGRESS_MS = 10_000;
const EXIT_CODES = { SIGINT: 130, SIGTERM: 143, SIGHUP: 129 } as const;
const PLAN_OPTIONS = ["modes", "seeds", "seed", "players", "map", "topology", "set", "vary", "baseline"];

interface CompareOptions extends PlanOptions {
  readonly out?: string;
  readonly jobs: number;
  readonly metrics?: string;
  readonly trace?: boolean;
  readonly resume?: boolean;
  readonly repeat?: boolean;
  readonly json?: boolean;
}

function collect(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, text];
}

function parseJobs(text: string): number {
  if (/^[1-9]\d*$/.test(text) && Number(text) <= MAX_JOBS) return Number(text);
  throw new InvalidArgumentError(`Expected a whole number from 1 to ${MAX_JOBS}.`);
}

export function compareCommand(): Command {
  return new Command("compare")
    .description("run a scenario over modes, seeds and parameters, and write the results as CSV and JSON")
    .argument("<name|file>", "a scenario in scenarios/ or a file; with --resume or --repeat, a folder of results")
    .option("--modes <list>", "the modes to compare (default: server,client,hybrid)")
    .option("--seeds <n|list>", "how many seeds, or which: 10, 1-1000 or 3,7,20-25 (default: 5)")
    .option("--seed <n>", "the first seed of a count (default: the scenario's)")
    .option("--vary <key=list>", "a parameter to sweep, such as loss=0,0.05,0.1; may be repeated", collect)
    .option("--set <key=value>", "a parameter to fix, such as seconds=30; may be repeated", collect)
    .option("--players <n>", "how many bots play")
    .option("--map <name|file>", "a map in maps/, or a file")
    .option("--topology <topology>", "how servers share the world")
    .option("--baseline <mode>", "the mode or variant that differences are measured from (default: the first)")
    .option("--out <folder>", "a new or empty folder for the results (default: results/NAME-N)")
    .option("--jobs <n>", "how many runs at once", parseJobs, availableParallelism())
    .option("--metrics <list>", 'the metrics in the table, or "all"; the files always hold all')
    .option("--trace", "also write every event of every run")
    .addOption(new Option("--resume", "finish an interrupted sweep").conflicts([...PLAN_OPTIONS, "out", "repeat"]))
    .addOption(new Option("--repeat", "run a recorded sweep again, and check that it agrees").conflicts(PLAN_OPTIONS))
    .option("--json", "print one JSON value")
    .action(compare);
}

async function compare(source: string, options: CompareOptions): Promise<void> {
  logToStandardError();
  const earlier = options.resume || options.repeat ? await readRunnable(source) : undefined;
  if (earlier && options.resume && earlier.results.version !== provenance().version) {
    throw new InputError(`${source} was made by version ${earlier.results.version}. Run it again whole with --repeat.`);
  }
  const results = earlier
    ? { ...earlier.results, ...(options.repeat ? { ...provenance(), runs: [] } : {}) }
    : await planSweep(source, options);
  const metrics = chooseMetrics(results, options.metrics);
  const folder = earlier && options.resume ? dirname(earlier.file) : claimFolder(options.out, results.name);

  const stoppedBy = await runWithProgress(results, folder, options);

  if (options.json) {
    const { maps: _, ...shown } = withSummary(results);
    stdout.log(JSON.stringify({ folder, ...shown }));
  } else {
    for (const table of summaryTables(results, summarise(results), metrics)) stdout.log(`${render(table)}\n`);
  }
  const troubles = [
    ...troublesOf(results),
    ...(earlier && options.repeat ? disagreements(earlier.results, results) : []),
  ];
  for (const trouble of troubles) console.error(trouble);
  if (options.repeat && troubles.length === 0) console.error("Every run that both sweeps hold gave the same metrics.");
  const finished = finishedRuns(results).length;
  const violating = results.runs.filter(({ violations }) => violations.length > 0).length;
  const next = finished < plannedRuns(results) ? `compare ${folder} --resume` : `report ${folder}`;
  console.error(
    `${finished} of ${plannedRuns(results)} runs are in ${folder}, ${violating} with violations. Next: nearfield lab ${next}`,
  );
  process.exitCode = stoppedBy ? EXIT_CODES[stoppedBy] : Number(troubles.length > 0);
}

async function readRunnable(path: string): ReturnType<typeof readResults> {
  const read = await readResults(path);
  for (const { scenario } of read.results.cases) await loadFiles({ ...parseScenario(scenario), map: undefined });
  return read;
}

/** Returns the signal that stopped the sweep, if one did. */
async function runWithProgress(
  results: Results,
  folder: string,
  { jobs, trace }: CompareOptions,
): Promise<keyof typeof EXIT_CODES | undefined> {
  const stop = new AbortController();
  for (const name of Object.keys(EXIT_CODES)) process.on(name, () => stop.abort(name));
  writeResults(folder, results);
  const progress = new MultiBar({
    format: "{bar} {value}/{total} runs, {duration_formatted} gone, {eta_formatted} to go",
    barCompleteChar: "█",
    barIncompleteChar: "░",
    formatTime: (seconds) =>
      Number.isFinite(seconds) ? `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}` : "?",
    etaBuffer: 20 * jobs,
    noTTYOutput: true,
    notTTYSchedule: LOG_PROGRESS_MS,
    forceRedraw: true,
    gracefulExit: false,
  });
  const bar = progress.create(plannedRuns(results), finishedRuns(results).length);
  const say = (text: string): void => (process.stderr.isTTY ? progress.log(`${text}\n`) : console.error(text));
  let checkpointAtMs = 0;
  const onRun = (run: Run): void => {
    const name = describeCase(results.cases[run.case] as Case);
    for (const violation of run.violations.slice(0, 3)) say(`Violation in ${name}: ${violation}`);
    if (run.error !== undefined) say(`Failure in ${name}: seed ${run.seed}: ${run.error}`);
    bar.increment();
    const startMs = performance.now();
    if (startMs < checkpointAtMs) return;
    writeResults(folder, results);
    // Writing a very large record takes long, and must stay a small part of the work.
    checkpointAtMs = performance.now() + Math.max(CHECKPOINT_MS, 20 * (performance.now() - startMs));
  };
  try {
    await sweep(results, { jobs, traceInto: trace ? folder : undefined, signal: stop.signal, onRun });
  } finally {
    if (process.stderr.isTTY) progress.update();
    progress.stop();
    writeResults(folder, results);
  }
  return stop.signal.reason;
}

/** One line for each case in which `matches` holds of some run, naming the seeds. */
function seedsWhere({ cases, runs }: Results, what: string, matches: (run: Run) => boolean): string[] {
  return [...Map.groupBy(runs.filter(matches), (run) => run.case)].map(
    ([index, found]) =>
      `${what} in ${describeCase(cases[index] as Case)}: seed${found.length > 1 ? "s" : ""} ${found.map(({ seed }) => seed)}`,
  );
}

function troublesOf(results: Results): string[] {
  return [
    ...seedsWhere(results, "Violations", ({ violations }) => violations.length > 0),
    ...seedsWhere(results, "Failures", ({ error }) => error !== undefined),
  ];
}

function disagreements(earlier: Results, results: Results): string[] {
  const recorded = new Map(finishedRuns(earlier).map((run) => [`${run.case}/${run.seed}`, run.metrics]));
  return seedsWhere(results, `Metrics differ from those of version ${earlier.version}`, (run) =>
    Object.entries(recorded.get(`${run.case}/${run.seed}`) ?? {}).some(
      ([name, value]) => !isDeepStrictEqual(run.metrics[name], value),
    ),
  );
}

function render({ caption, head, rows, nameColumns }: TextTable): string {
  const table = new Table({
    head: head.map(stripVTControlCharacters),
    colAligns: head.map((_, column) => (column < nameColumns ? "left" : "right")),
    style: { head: [], border: [], compact: true },
  });
  table.push(...rows.map((row) => row.map(stripVTControlCharacters)));
  return `${stripVTControlCharacters(caption)}\n${table}`;
}
