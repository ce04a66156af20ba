import { InputError } from "@nearfield/world";
import type { Benchmark, BenchOptions, Row } from "./benchmark.ts";
import { failover } from "./failover/index.ts";
import { describeMachine } from "./rig/describe-machine.ts";
import { capacity } from "./rows/capacity.ts";
import { crowd, spread } from "./rows/costs.ts";
import { hitSameSite, hitWorld, loss, sameSite, world } from "./rows/delays.ts";
import { fullGame } from "./rows/full-game.ts";
import { leases } from "./rows/leases.ts";
import { scaling } from "./rows/scaling.ts";
import { commands } from "./waits/commands.ts";
import { joining } from "./waits/joining.ts";
import { maps } from "./waits/maps.ts";
import { pageClick, pageFrame, pageLoad } from "./waits/page.ts";

export type { BenchOptions } from "./benchmark.ts";
export { calibrate } from "./forecast/calibrate.ts";
export { type Trial, verify } from "./forecast/verify.ts";
export { markdownTable, shown } from "./markdown.ts";
export { spreadOf } from "./spread.ts";
export { tablesOf } from "./tables.ts";

export const BENCHMARKS: readonly Benchmark[] = [
  sameSite,
  world,
  loss,
  hitSameSite,
  hitWorld,
  spread,
  crowd,
  capacity,
  scaling,
  ...leases,
  ...fullGame,
  ...commands,
  joining,
  maps,
  pageLoad,
  pageClick,
  pageFrame,
  failover,
];

export interface Report {
  readonly rows: readonly Row[];
  /** Benchmarks that could not finish. The others still ran. */
  readonly failures: readonly { readonly name: string; readonly reason: string }[];
  readonly machine: string;
}

/** A name is a row's or a benchmark's. With none, everything runs. */
export async function runBenchmarks(names: readonly string[], options: BenchOptions): Promise<Report> {
  const known = new Set(BENCHMARKS.flatMap(({ name, rows }) => [name, ...rows]));
  const unknown = names.find((name) => !known.has(name));
  if (unknown !== undefined)
    throw new InputError(`No benchmark is named "${unknown}". There are: ${[...known].join(", ")}`);
  if (process.platform !== "linux") throw new InputError("The benchmarks read Linux's counters, and need Linux.");

  const rows: Row[] = [];
  const failures: Report["failures"][number][] = [];
  for (const benchmark of BENCHMARKS) {
    const whole = (names.length === 0 && !benchmark.onRequest) || names.includes(benchmark.name);
    if (!whole && !benchmark.rows.some((row) => names.includes(row))) continue;
    try {
      rows.push(...(await benchmark.run(options)).filter(({ name }) => whole || names.includes(name)));
    } catch (error) {
      if (error instanceof InputError) throw error;
      failures.push({ name: benchmark.name, reason: (error as Error).message });
    }
  }
  return { rows, failures, machine: describeMachine() };
}
