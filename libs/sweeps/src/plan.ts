/** Turns a command line into the cases of a sweep, and refuses any that could not run. */

import { Experiment, METRICS, type MetricInfo, type Scenario } from "@nearfield/lab";
import { loadFiles, loadScenario, overrideScenario } from "@nearfield/loaders/load-scenario";
import { MODES } from "@nearfield/rules";
import { parseYaml } from "@nearfield/runtime/yaml";
import { InputError } from "@nearfield/world";
import manifest from "../../../package.json" with { type: "json" };
import { armOf, type Case, describeParameters, FORMAT_VERSION, type Results, textOf } from "./results.ts";
import { parseSeeds } from "./seeds.ts";
import { parseSettings, splitSetting } from "./setting.ts";

const MAX_CASES = 500;
const MAX_RUNS = 50_000;
const DEFAULT_SEEDS = "5";
const RUN_COLUMNS = ["formatVersion", "version", "scenario", "case", "mode", "variant", "seed", "error"];

export interface PlanOptions {
  readonly modes?: string;
  readonly seeds?: string;
  readonly seed?: string;
  readonly players?: string;
  readonly map?: string;
  readonly rules?: string | undefined;
  readonly topology?: string;
  readonly set?: readonly string[];
  readonly vary?: readonly string[];
  readonly baseline?: string;
}

type Parameters = Case["parameters"];
type Axis = readonly [key: string, values: readonly Parameters[string][]];

export function provenance(): Pick<Results, "formatVersion" | "version" | "node"> {
  return { formatVersion: FORMAT_VERSION, version: manifest.version, node: process.version };
}

export async function planSweep(nameOrFile: string, options: PlanOptions): Promise<Results> {
  const fixed = fixedSettings(options);
  const overrides = Object.fromEntries(fixed);
  const { scenario, savedMap } = await loadScenario(nameOrFile, overrides);
  const { arms, axes } = axesOf(scenario, new Map(fixed), options);
  const seeds = parseSeeds(options.seeds ?? DEFAULT_SEEDS, scenario.seed, MAX_RUNS);
  const caseCount = axes.reduce((count, [, values]) => count * values.length, arms[1].length);
  if (caseCount > MAX_CASES || caseCount * seeds.length > MAX_RUNS) {
    throw new InputError(
      `That is ${caseCount} cases and ${caseCount * seeds.length} runs. The limits are ${MAX_CASES} and ${MAX_RUNS}.`,
    );
  }

  const cases: Case[] = [];
  const maps: Results["maps"] = [];
  const metrics = new Map<string, MetricInfo>();
  for (const parameters of combinations(axes)) {
    for (const arm of arms[1]) {
      const varied = await overrideScenario(scenario, { ...parameters, [arms[0]]: arm, seed: seeds[0] });
      const files = await loadFiles(varied, varied.map === scenario.map ? savedMap : undefined);
      // Some faults, such as an unknown behaviour or a bad map, show only when a world is built.
      new Experiment(varied, files);
      for (const { name, unit, definition } of [...METRICS, ...(files.extension?.metrics ?? [])]) {
        if (RUN_COLUMNS.includes(name)) throw new InputError(`metrics: "${name}" is already a column of runs.csv`);
        metrics.set(name, { name, unit, definition });
      }
      const { variant, variants } = varied;
      const mode = (variant === undefined ? undefined : variants[variant]?.mode) ?? varied.mode;
      const map = indexOfMap(maps, files.mapName, files.mapText);
      cases.push({ mode, variant, parameters, scenario: varied, map, against: null });
    }
  }
  pair(cases, options.baseline);
  return {
    ...provenance(),
    name: scenario.name,
    overrides,
    seeds,
    metrics: [...metrics.values()],
    cases,
    maps,
    runs: [],
  };
}

function fixedSettings({ set, seed, players, map, rules, topology }: PlanOptions): [string, unknown][] {
  const numbers = Object.entries({ seed, players }).map(([key, text]) => [key, text && parseYaml(text)] as const);
  return parseSettings(set, { ...Object.fromEntries(numbers), map, topology, "settings.rules": rules });
}

function parseAxis(key: string, list: string): Axis {
  const values = parseYaml(`[${list}]`) as Parameters[string][];
  if (values.length === 0) throw new InputError(`${key}: give at least one value`);
  const texts = values.map(textOf);
  const twice = texts.find((text, index) => texts.indexOf(text) < index);
  // "0,05" would otherwise pass for two values.
  const decimalComma = /(?:^|,)\s*(\d+,0\d+)\s*(?:,|$)/.exec(list)?.[1];
  if (decimalComma) throw new InputError(`${key}: commas part the values, so write ${decimalComma} with a point`);
  if (twice !== undefined) throw new InputError(`${key}: ${twice} is given twice`);
  return [key, values];
}

/** `arms` are what is compared, modes or variants, and `axes` are the other parameters that vary. */
function axesOf(scenario: Scenario, fixed: Map<string, unknown>, options: PlanOptions): { arms: Axis; axes: Axis[] } {
  const given = (options.vary ?? []).map((text) => parseAxis(...splitSetting("--vary", text)));
  if (options.modes !== undefined) given.push(parseAxis("mode", options.modes));
  const varied = new Map<string, Axis>();
  for (const axis of given) {
    const [key] = axis;
    if (key === "seed") throw new InputError("seed: give the seeds with --seeds");
    if (varied.has(key) || fixed.has(key)) throw new InputError(`${key} is given twice`);
    varied.set(key, axis);
  }
  const variants = varied.get("variant") ?? (scenario.variant ? (["variant", [scenario.variant]] as const) : undefined);
  const modes = varied.get("mode") ?? (fixed.has("mode") ? (["mode", [scenario.mode]] as const) : undefined);
  if (variants && modes) throw new InputError("A variant sets the mode, so give modes or variants but not both.");
  return {
    arms: variants ?? modes ?? ["mode", MODES],
    axes: given.filter(([key]) => key !== "mode" && key !== "variant"),
  };
}

function combinations(axes: readonly Axis[]): Parameters[] {
  return axes.reduce<Parameters[]>(
    (earlier, [key, values]) => earlier.flatMap((others) => values.map((value) => ({ ...others, [key]: value }))),
    [{}],
  );
}

function indexOfMap(maps: Results["maps"], name: string | undefined, text: string | undefined): number | null {
  if (name === undefined || text === undefined) return null;
  const known = maps.findIndex((map) => map.name === name && map.text === text);
  return known >= 0 ? known : maps.push({ name, text }) - 1;
}

/** Pairs each case with the baseline at the same parameters or, if there is only one mode, with the first case. */
function pair(cases: Case[], baseline: string | undefined): void {
  const arms = [...new Set(cases.map(armOf))];
  const wanted = baseline ?? arms[0];
  if (!arms.some((arm) => arm === wanted))
    throw new InputError(`--baseline: "${wanted}" is not one of ${arms.join(", ")}`);
  const places = cases.map(({ parameters }) => describeParameters(parameters));
  cases.forEach((each, index) => {
    const against = cases.findIndex(
      (other, at) => armOf(other) === wanted && (arms.length === 1 || places[at] === places[index]),
    );
    each.against = against === index ? null : against;
  });
}
