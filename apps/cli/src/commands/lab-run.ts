import { isAbsolute } from "node:path";
import { describeViolation, type ExperimentResult, METRICS, type MetricInfo } from "@nearfield/lab";
import { chooseGame, type GameChoice } from "@nearfield/loaders/game-file";
import { type LoadedScenario, loadScenario } from "@nearfield/loaders/load-scenario";
import { MODES } from "@nearfield/rules";
import { execute } from "@nearfield/sweeps/execute";
import { parseSettings } from "@nearfield/sweeps/setting";
import { logToStandardError, stdout } from "@nearfield/sweeps/stdout";
import { InputError } from "@nearfield/world";
import { Command, InvalidArgumentError, Option } from "commander";
import manifest from "../../../../package.json" with { type: "json" };
import { collect } from "../arguments.ts";
import { gameOption, rulesOption } from "../game-flags.ts";

const VIOLATIONS_SHOWN = 20;

interface RunOptions extends GameChoice {
  readonly mode?: string;
  readonly topology?: string;
  readonly seed?: number;
  readonly players?: number;
  readonly map?: string;
  readonly set?: readonly string[];
  readonly trace?: string;
  readonly json?: boolean;
}

function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError("Expected a whole number.");
  return Number(text);
}

export function runCommand(): Command {
  return new Command("run")
    .description("run one scenario on the virtual network, and print its metrics")
    .argument("<name|file>", "a scenario in scenarios/, a scenario file, or a saved result")
    .addOption(new Option("--mode <mode>", "who has authority").choices(MODES))
    .option("--topology <topology>", "how servers share the world")
    .option("--seed <n>", "the same seed gives the same run", wholeNumber)
    .option("--players <n>", "how many bots play", wholeNumber)
    .option("--map <name|file>", "a map in maps/, or a file")
    .addOption(rulesOption())
    .addOption(gameOption())
    .option("--set <key=value>", "any other parameter, such as network.loss=0.05; may be repeated", collect)
    .option("--trace <file>", "write every event to a file, one JSON value a line")
    .option("--json", "print one JSON value")
    .action(run);
}

async function run(nameOrFile: string, options: RunOptions): Promise<void> {
  logToStandardError();
  const { set, trace, json, game, rules, ...named } = options;
  const flags = { ...named, "settings.rules": await chooseGame({ game, rules }) };
  const loaded = await loadScenario(nameOrFile, Object.fromEntries(parseSettings(set, flags)));
  const { scenario, extension, mapName, mapText } = loaded;
  if (named.mode !== undefined && scenario.variant !== undefined) {
    throw new InputError(`--mode: the variant "${scenario.variant}" sets the mode`);
  }
  const result = executeWithProgress(loaded, trace);
  const map = isAbsolute(scenario.map ?? "") ? { name: mapName, text: mapText } : undefined;
  const { metrics, violations, ...rest } = result;
  const text = json
    ? JSON.stringify({ metrics, version: manifest.version, scenario, violations, ...rest, map })
    : describe(loaded, result, [...METRICS, ...(extension?.metrics ?? [])]);
  stdout.log(text);
  for (const violation of violations.slice(0, VIOLATIONS_SHOWN)) console.error(describeViolation(violation));
  if (violations.length > VIOLATIONS_SHOWN) console.error(`and ${violations.length - VIOLATIONS_SHOWN} more`);
  if (violations.length > 0) process.exitCode = 1;
}

function executeWithProgress({ scenario, ...files }: LoadedScenario, traceFile: string | undefined): ExperimentResult {
  const { stderr } = process;
  const show = (text: string): void => {
    if (stderr.isTTY) stderr.write(`\r${text}\x1b[K`);
  };
  try {
    return execute(scenario, { ...files, traceFile, onProgress: (share) => show(`${Math.floor(100 * share)}%`) });
  } finally {
    show("");
  }
}

function describe({ scenario }: LoadedScenario, result: ExperimentResult, infos: readonly MetricInfo[]): string {
  const { name, variant, mode, seed, players, network } = scenario;
  const number = new Intl.NumberFormat("en", { maximumFractionDigits: 3, useGrouping: false });
  const width = Math.max(...infos.map((info) => info.name.length));
  const rows = infos.flatMap((info) => {
    const value = result.metrics[info.name] ?? null;
    return value === null ? [] : `  ${info.name.padEnd(width)} ${number.format(value).padStart(12)} ${info.unit}`;
  });
  const heading = `${name}: ${variant ?? mode}, ${players} players, seed ${seed}`;
  const credit = network.matrix.credit ? [`Delays: ${network.matrix.credit}`] : [];
  return [heading, ...result.notes, ...rows, ...credit].join("\n");
}
