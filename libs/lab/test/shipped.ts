import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { Experiment, type ExperimentOptions, parseScenario, withOverrides } from "../src/index.ts";

const ROOT = join(import.meta.dirname, "../../..");

export function shipped(name: string, overrides: Record<string, unknown> = {}, options: ExperimentOptions = {}) {
  const written = parse(readFileSync(join(ROOT, "scenarios", `${name}.yaml`), "utf8"));
  const scenario = withOverrides(parseScenario(written), overrides);
  const mapText = scenario.map && readFileSync(join(ROOT, "maps", `${scenario.map}.map`), "utf8");
  return new Experiment(scenario, { mapName: scenario.map, mapText, ...options });
}

export function finish(experiment: Experiment) {
  experiment.runFor(Number.POSITIVE_INFINITY);
  return experiment.result();
}
