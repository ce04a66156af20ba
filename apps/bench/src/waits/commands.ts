/** How long the command keeps its user waiting, from the start of its process. */
import { join } from "node:path";
import type { Benchmark, Row } from "../benchmark.ts";
import { COMMAND, LOOPBACK, withRig } from "../rig/rig.ts";
import { timed } from "./stopwatch.ts";

const WORLDS = {
  "start-up-small": "up",
  "start-up-large": "up --map wilds --proxies 8 --bots 100",
};
const RUNS = { "lab-run-small": "lab run figure-2", "lab-run-large": "lab run world" };
const TINY_RUNS = "lab compare world --map duel --players 4 --set seconds=1 --set warmupSeconds=1".split(" ");
const SWEEPS = {
  "report-small": { sweep: "--seeds 2", runs: 6 },
  "report-large": { sweep: "--seeds 20 --vary loss=0,0.02,0.05,0.1,0.2", runs: 300 },
};

export const startUp: Benchmark = {
  name: "start-up",
  rows: Object.keys(WORLDS),
  run: ({ repeats = 3, progress }) =>
    withRig(async (rig) => {
      const rows: Row[] = [];
      for (const [name, command] of Object.entries(WORLDS)) {
        progress(name);
        const start = async () => {
          const world = rig.command(LOOPBACK, [...command.split(" "), "--port", "0", "--log-level", "error"]);
          await world.json;
          return world;
        };
        const note = `\`${command}\`, until it prints its URL`;
        rows.push(
          await timed({ name, note, runs: name.endsWith("large") ? 1 : repeats }, start, (world) => world.stop()),
        );
      }
      return rows;
    }),
};

export const lab: Benchmark = {
  name: "lab",
  rows: [...Object.keys(RUNS), ...Object.keys(SWEEPS)],
  run: ({ repeats = 3, progress }) =>
    withRig(async (rig) => {
      const nearfield = (...args: string[]): Promise<unknown> => rig.output(COMMAND, [...args, "--json"]);
      const rows: Row[] = [];
      for (const [name, command] of Object.entries(RUNS)) {
        progress(name);
        const runs = name.endsWith("large") ? 1 : repeats;
        rows.push(await timed({ name, note: `\`${command}\``, runs }, () => nearfield(...command.split(" "))));
      }
      for (const [name, { sweep, runs }] of Object.entries(SWEEPS)) {
        progress(name);
        const folder = join(rig.folder, name);
        await nearfield(...TINY_RUNS, ...sweep.split(" "), "--out", folder);
        const note = `\`lab report\` on a sweep of ${runs} runs`;
        rows.push(await timed({ name, note, runs: repeats }, () => nearfield("lab", "report", folder, "--force")));
      }
      return rows;
    }),
};
