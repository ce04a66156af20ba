/** Loading a map and finding paths on it, by the world library's own benchmark. */
import { type Benchmark, type Row, rowAlone } from "../benchmark.ts";
import { MAPS_BY_SIZE, shippedMapFile } from "../maps.ts";
import { withRig } from "../rig/rig.ts";

type Figures = Record<"parseMs" | "furnishMs" | "firstRouteMs" | "meanRouteMs" | "worstRouteMs", number>;

export const maps: Benchmark = {
  name: "maps",
  rows: Object.keys(MAPS_BY_SIZE).flatMap((size) => [`map-load-${size}`, `path-${size}`]),
  run: ({ repeats = 3, progress }) =>
    withRig(async (rig) => {
      const rows: Row[] = [];
      for (const [size, map] of Object.entries(MAPS_BY_SIZE)) {
        progress(`maps: ${map}`);
        const runs: Figures[] = [];
        while (runs.length < repeats)
          runs.push(await rig.output("libs/world/bench/world.ts", ["--child", shippedMapFile(map)]));
        const loadMs = runs.map(({ parseMs, furnishMs, firstRouteMs }) => parseMs + furnishMs + firstRouteMs);
        const worstMs = runs.map(({ worstRouteMs }) => worstRouteMs);
        rows.push(
          rowAlone(
            `map-load-${size}`,
            "ms of CPU",
            loadMs,
            `${map}: parse, furnish and a first route, in a new process`,
          ),
          { ...rowAlone(`path-${size}`, "ms of CPU", worstMs, `${map}: the worst of 500 routes across it`), runs },
        );
      }
      return rows;
    }),
};
