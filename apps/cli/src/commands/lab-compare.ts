import { availableParallelism } from "node:os";
import { basename, dirname, resolve } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { parseScenario } from "@nearfield/lab";
import { chooseGame, type GameChoice } from "@nearfield/loaders/game-file";
import { loadExtension } from "@nearfield/loaders/load-extension";
import { summaryTables, type TextTable } from "@nearfield/reports/tables";
import { type PlanOptions, planSweep, provenance } from "@nearfield/sweeps/plan";
import { claimFolder, withSummary } from "@nearfield/sweeps/result-files";
import { finishedRuns, plannedRuns, readResults } from "@nearfield/sweeps/results";
import { logToStandardError, stdout } from "@nearfield/sweeps/stdout";
import { chooseMetrics, summarise } from "@nearfield/sweeps/summary";
import { disagreements, troublesOf } from "@nearfield/sweeps/troubles";
import { InputError } from "@nearfield/world";
import Table from "cli-table3";
import { Command, InvalidArgumentError, Option } from "commander";
import { collect } from "../arguments.ts";
import { gameOption, rulesOption } from "../game-flags.ts";
import { runWithProgress } from "../text/sweep-progress.ts";

const MAX_JOBS = 256;
const PLAN_OPTIONS = ["modes", "seeds", "seed", "players", "map", "rules", "topology", "set", "vary", "baseline"];

interface CompareOptions extends PlanOptions, Pick<GameChoice, "game"> {
  readonly out?: string;
  readonly jobs: number;
  readonly metrics?: string;
  readonly trace?: boolean;
  readonly resume?: boolean;
  readonly repeat?: boolean;
  readonly extensions?: string;
  readonly json?: boolean;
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
    .addOption(rulesOption())
    .addOption(gameOption("a game of your own, in one file; give it again with --resume or --repeat"))
    .option("--topology <topology>", "how servers share the world")
    .option("--baseline <mode>", "the mode or variant that differences are measured from (default: the first)")
    .option("--out <folder>", "a new or empty folder for the results (default: results/NAME-N)")
    .option("--jobs <n>", "how many runs at once", parseJobs, availableParallelism())
    .option("--metrics <list>", 'the metrics in the table, or "all"; the files always hold all')
    .option("--trace", "also write every event of every run")
    .addOption(new Option("--resume", "finish an interrupted sweep").conflicts([...PLAN_OPTIONS, "out", "repeat"]))
    .addOption(new Option("--repeat", "run a recorded sweep again, and check that it agrees").conflicts(PLAN_OPTIONS))
    .option("--extensions <folder>", "with --resume or --repeat: where the recorded extensions are now")
    .option("--json", "print one JSON value")
    .action(compare);
}

async function compare(source: string, options: CompareOptions): Promise<void> {
  logToStandardError();
  const rules = await chooseGame(options);
  const earlier = options.resume || options.repeat ? await readRunnable(source, options.extensions) : undefined;
  if (!earlier && options.extensions !== undefined) throw new InputError("--extensions needs --resume or --repeat.");
  if (earlier && options.resume && earlier.results.version !== provenance().version) {
    throw new InputError(`${source} was made by version ${earlier.results.version}. Run it again whole with --repeat.`);
  }
  const results = earlier
    ? { ...earlier.results, ...(options.repeat ? { ...provenance(), runs: [] } : {}) }
    : await planSweep(source, { ...options, rules });
  const metrics = chooseMetrics(results, options.metrics);
  const folder = earlier && options.resume ? dirname(earlier.file) : claimFolder(options.out, results.name);

  const stopCode = await runWithProgress(results, folder, options);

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
  const next =
    finished < plannedRuns(results)
      ? `compare ${folder} --resume${options.game === undefined ? "" : ` --game ${options.game}`}`
      : `report ${folder}`;
  console.error(
    `${finished} of ${plannedRuns(results)} runs are in ${folder}, ${violating} with violations. Next: nearfield lab ${next}`,
  );
  process.exitCode = stopCode ?? Number(troubles.length > 0);
}

async function readRunnable(path: string, extensionsFolder: string | undefined): ReturnType<typeof readResults> {
  const read = await readResults(path);
  for (const { scenario } of read.results.cases) {
    const { extension, settings } = parseScenario(scenario);
    // Otherwise every run would fail for want of it.
    await chooseGame({ rules: settings.rules });
    if (extension === undefined) continue;
    const file = extensionsFolder === undefined ? extension : resolve(extensionsFolder, basename(extension));
    await loadExtension(file);
    scenario.extension = file;
  }
  return read;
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
