/** Runs what a record of results still lacks, on a pool of threads. */
import { Tinypool } from "tinypool";
import { traceFile } from "./result-files.ts";
import { type Case, finishedRuns, type Results, type Run } from "./results.ts";
import type { Outcome, Task } from "./sweep-worker.ts";

export interface SweepOptions {
  readonly jobs: number;
  /** Of a user's game, which each thread installs for itself. */
  readonly gameFile?: string | undefined;
  /** The folder of results, if traces are wanted. */
  readonly traceInto: string | undefined;
  /** Drops the runs that are under way, and keeps those that have finished. */
  readonly signal: AbortSignal;
  readonly onRun: (run: Run) => void;
}

/** Adds to `results.runs`, which it keeps in an order that does not depend on the threads. Failed runs are tried again. */
export async function sweep(
  results: Results,
  { jobs, gameFile, traceInto, signal, onRun }: SweepOptions,
): Promise<void> {
  const { cases, maps, seeds } = results;
  results.runs = finishedRuns(results);
  const done = new Set(results.runs.map((run) => `${run.case}/${run.seed}`));
  // Seed by seed, so that an interrupted sweep has whole pairs.
  const waiting = seeds
    .flatMap((seed) => cases.map((_, index) => ({ case: index, seed })))
    .filter((run) => !done.has(`${run.case}/${run.seed}`));
  const threads = Math.min(jobs, waiting.length);
  if (threads === 0) return;
  const filename = new URL("./sweep-worker.ts", import.meta.url).href;
  const pool = new Tinypool({ filename, minThreads: threads, maxThreads: threads });

  const attempt = async ({ case: index, seed }: Pick<Run, "case" | "seed">): Promise<Run> => {
    const { scenario, map } = cases[index] as Case;
    const task: Task = {
      scenario,
      seed,
      gameFile,
      map: map === null ? undefined : maps[map],
      traceFile: traceInto && traceFile(traceInto, index, seed),
    };
    try {
      const outcome: Outcome = await pool.run(task, { signal: AbortSignal.any([signal]) });
      return { case: index, seed, ...outcome };
    } catch (error) {
      return { case: index, seed, metrics: {}, violations: [], error: (error as Error)?.stack ?? String(error) };
    }
  };
  const queue = waiting.values();
  const work = async (): Promise<void> => {
    for (const next of queue) {
      const run = await attempt(next);
      if (signal.aborted) return;
      results.runs.push(run);
      results.runs.sort((a, b) => a.case - b.case || a.seed - b.seed);
      onRun(run);
    }
  };
  try {
    await Promise.all(Array.from({ length: threads }, work));
  } finally {
    await pool.destroy();
  }
}
