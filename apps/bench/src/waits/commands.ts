/** How long the command keeps its user waiting, from the start of its process. */
import { join } from "node:path";
import type { Benchmark, Row } from "../benchmark.ts";
import { COMMAND, LOOPBACK, type Rig, withRig } from "../rig/rig.ts";
import { timed } from "./stopwatch.ts";

const TINY_RUNS = "lab compare world --map duel --players 4 --set seconds=1 --set warmupSeconds=1";

function single(name: string, usualRuns: number, measure: (rig: Rig, runs: number) => Promise<Row>): Benchmark {
  return {
    name,
    rows: [name],
    async run({ repeats = usualRuns, progress }) {
      progress(name);
      return [await withRig((rig) => measure(rig, repeats))];
    },
  };
}

function nearfield(rig: Rig, command: string, ...more: string[]): Promise<unknown> {
  return rig.output(COMMAND, [...command.split(" "), ...more, "--json"]);
}

function startUp(name: string, usualRuns: number, command: string): Benchmark {
  return single(name, usualRuns, (rig, runs) => {
    const start = async () => {
      const world = rig.command(LOOPBACK, [...command.split(" "), "--port", "0", "--log-level", "error"]);
      await world.json;
      return world;
    };
    return timed({ name, note: `\`${command}\`, until it prints its URL`, runs }, start, (world) => world.stop());
  });
}

function labRun(name: string, usualRuns: number, command: string): Benchmark {
  return single(name, usualRuns, (rig, runs) =>
    timed({ name, note: `\`${command}\``, runs }, () => nearfield(rig, command)),
  );
}

function report(name: string, sweep: string): Benchmark {
  return single(name, 3, async (rig, runs) => {
    const folder = join(rig.folder, "sweep");
    await nearfield(rig, `${TINY_RUNS} ${sweep} --out`, folder);
    const note = `\`lab report\` on three modes with \`${sweep}\``;
    return timed({ name, note, runs }, () => nearfield(rig, "lab report --force", folder));
  });
}

export const commands: readonly Benchmark[] = [
  startUp("start-up-small", 3, "up"),
  startUp("start-up-large", 1, "up --map wilds --proxies 8 --bots 100"),
  labRun("lab-run-small", 3, "lab run figure-2"),
  labRun("lab-run-large", 1, "lab run world"),
  report("report-small", "--seeds 2"),
  report("report-large", "--seeds 20 --vary loss=0,0.02,0.05,0.1,0.2"),
];
