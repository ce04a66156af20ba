/** Runs in a worker thread, one experiment at a time. */
import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { describeViolation, parseScenario } from "@nearfield/lab";
import { loadGame } from "@nearfield/loaders/game-file";
import { loadExtension } from "@nearfield/loaders/load-extension";
import { execute } from "./execute.ts";
import type { Case, Results, Run } from "./results.ts";
import { logToStandardError } from "./stdout.ts";

const VIOLATIONS_KEPT = 10;

export interface Task {
  readonly scenario: Case["scenario"];
  readonly seed: number;
  readonly map: Results["maps"][number] | undefined;
  readonly gameFile: string | undefined;
  readonly traceFile: string | undefined;
}

export type Outcome = Pick<Run, "metrics" | "violations">;

logToStandardError();

export default async function runTask({ scenario: settings, seed, map, gameFile, traceFile }: Task): Promise<Outcome> {
  if (gameFile !== undefined) await loadGame(gameFile);
  const scenario = parseScenario({ ...settings, seed });
  // The map comes from the record, so that a later edit of its file changes nothing.
  const files = { mapName: map?.name, mapText: map?.text, extension: await loadExtension(scenario.extension) };
  if (traceFile) mkdirSync(dirname(traceFile), { recursive: true });
  const { metrics, violations } = execute(scenario, { ...files, traceFile });
  return {
    // JSON has no NaN or infinity, which an extension's metric may give.
    metrics: Object.fromEntries(
      Object.entries(metrics).map(([name, value]) => [name, Number.isFinite(value) ? value : null]),
    ),
    violations: violations.slice(0, VIOLATIONS_KEPT).map(describeViolation),
  };
}
