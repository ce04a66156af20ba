/** Runs in a worker thread, one experiment at a time. */
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { describeViolation, Experiment, parseScenario, type TraceEvent } from "@nearfield/lab";
import { loadFiles } from "./load-scenario.ts";
import type { Case, Results, Run } from "./results.ts";
import { logToStandardError } from "./stdout.ts";

const STEP_MS = 1000;
const VIOLATIONS_KEPT = 10;

export interface Task {
  readonly scenario: Case["scenario"];
  readonly seed: number;
  readonly map: Results["maps"][number] | undefined;
  readonly traceFile: string | undefined;
}

export type Outcome = Pick<Run, "metrics" | "violations">;

logToStandardError();

export default async function runTask({ scenario: settings, seed, map, traceFile }: Task): Promise<Outcome> {
  const scenario = parseScenario({ ...settings, seed });
  // The map comes from the record, so that a later edit of its file changes nothing.
  const { extension } = await loadFiles({ ...scenario, map: undefined });
  const lines: string[] = [];
  const onTrace = traceFile ? (event: TraceEvent): void => void lines.push(`${JSON.stringify(event)}\n`) : undefined;
  const experiment = new Experiment(scenario, { mapName: map?.name, mapText: map?.text, extension, onTrace });
  if (traceFile) {
    mkdirSync(dirname(traceFile), { recursive: true });
    writeFileSync(traceFile, "");
  }
  while (!experiment.done) {
    try {
      experiment.runFor(STEP_MS);
    } finally {
      if (traceFile) writeFileSync(traceFile, lines.splice(0).join(""), { flag: "a" });
    }
  }
  const { metrics, violations } = experiment.result();
  return {
    // JSON has no NaN or infinity, which an extension's metric may give.
    metrics: Object.fromEntries(
      Object.entries(metrics).map(([name, value]) => [name, Number.isFinite(value) ? value : null]),
    ),
    violations: violations.slice(0, VIOLATIONS_KEPT).map(describeViolation),
  };
}
