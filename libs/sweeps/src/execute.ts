import { closeSync, openSync, writeFileSync } from "node:fs";
import { Experiment, type ExperimentOptions, type ExperimentResult, type Scenario } from "@nearfield/lab";
import { InputError } from "@nearfield/world";

const STEP_MS = 1000;

interface ExecuteOptions extends Omit<ExperimentOptions, "onTrace"> {
  readonly traceFile: string | undefined;
  readonly onProgress?: ((share: number) => void) | undefined;
}

function openTrace(file: string): number {
  try {
    return openSync(file, "w");
  } catch (error) {
    throw new InputError(`Cannot write the trace: ${(error as Error).message}`, { cause: error });
  }
}

/** Runs a scenario to its end. If it throws, the trace holds every event up to then. */
export function execute(scenario: Scenario, { traceFile, onProgress, ...options }: ExecuteOptions): ExperimentResult {
  const lines: string[] = [];
  const onTrace = traceFile === undefined ? undefined : (event: unknown) => lines.push(`${JSON.stringify(event)}\n`);
  const experiment = new Experiment(scenario, { ...options, onTrace });
  const trace = traceFile === undefined ? undefined : openTrace(traceFile);
  const flush = (): void => {
    if (trace !== undefined) writeFileSync(trace, lines.splice(0).join(""));
  };
  try {
    while (!experiment.done) {
      experiment.runFor(STEP_MS);
      flush();
      onProgress?.(experiment.elapsedMs / experiment.durationMs);
    }
  } finally {
    flush();
    if (trace !== undefined) closeSync(trace);
  }
  return experiment.result();
}
