import { type Row, rowAlone } from "../benchmark.ts";
import { competition } from "../rig/starvation.ts";
import { Usage } from "../rig/usage.ts";

/** A row of the wall-clock times of `runs` calls. `then` tidies up after each, off the clock. */
export async function timed<Result>(
  { name, note, runs }: { readonly name: string; readonly note: string; readonly runs: number },
  wait: () => Promise<Result>,
  then?: (result: Result) => unknown,
): Promise<Row> {
  const from = new Usage();
  const samplesMs: number[] = [];
  while (samplesMs.length < runs) {
    const startMs = performance.now();
    const result = await wait();
    samplesMs.push(performance.now() - startMs);
    await then?.(result);
  }
  return { ...rowAlone(name, "ms", samplesMs, note), starved: competition(from, new Usage()) };
}
