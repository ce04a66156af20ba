/** Runs a sweep in a terminal: shows how far it is, saves as it goes, and stops on a signal. */

import { writeResults } from "@nearfield/sweeps/result-files";
import { type Case, describeCase, finishedRuns, plannedRuns, type Results, type Run } from "@nearfield/sweeps/results";
import { sweep } from "@nearfield/sweeps/sweep";
import { MultiBar } from "cli-progress";

const CHECKPOINT_MS = 5000;
/** How often progress is logged where there is no terminal. */
const LOG_PROGRESS_MS = 10_000;
const EXIT_CODES = { SIGINT: 130, SIGTERM: 143, SIGHUP: 129 } as const;

/** Returns the exit code of the signal that stopped the sweep, if one did. */
export async function runWithProgress(
  results: Results,
  folder: string,
  { jobs, trace, game }: { readonly game?: string | undefined; readonly jobs: number; readonly trace?: boolean },
): Promise<number | undefined> {
  const stop = new AbortController();
  for (const [name, code] of Object.entries(EXIT_CODES)) process.on(name, () => stop.abort(code));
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
    await sweep(results, { jobs, gameFile: game, traceInto: trace ? folder : undefined, signal: stop.signal, onRun });
  } finally {
    if (process.stderr.isTTY) progress.update();
    progress.stop();
    writeResults(folder, results);
  }
  return stop.signal.reason;
}
