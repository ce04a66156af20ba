/** The page in a real browser, by the page's own benchmarks. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Benchmark, type Row, rowAlone } from "../benchmark.ts";
import { MAPS_BY_SIZE } from "../maps.ts";
import { ROOT, withRig } from "../rig/rig.ts";

/** In the order in which start.ts tries them. */
const NETWORKS = ["", "-slow", "-no-udp"];
const BATTLE = 200;

function runScript<Json>(name: string, ...args: (string | number)[]): Promise<Json> {
  if (!existsSync(join(ROOT, "apps/web/bench"))) {
    throw new Error("the page's benchmarks need a checkout; an installed package lacks them and their browser driver");
  }
  if (!existsSync(join(ROOT, "apps/web/dist/index.html"))) {
    throw new Error('the page is not built; "npm run build -w apps/web" builds it');
  }
  return withRig((rig) => rig.output(`apps/web/bench/${name}.ts`, args.map(String)));
}

export const pageLoad: Benchmark = {
  name: "page-load",
  rows: Object.keys(MAPS_BY_SIZE).flatMap((size) => NETWORKS.map((suffix) => `page-load-${size}${suffix}`)),
  async run({ repeats = 2, progress }) {
    const rows: Row[] = [];
    for (const [size, map] of Object.entries(MAPS_BY_SIZE)) {
      progress(`page-load: ${map}`);
      const networks = await runScript<{ network: string; linkMs: number[] }[]>("start", map, repeats);
      for (const [index, { network, linkMs }] of networks.entries()) {
        const note = `${map}, from a link with an empty cache to playing; ${network}`;
        rows.push(rowAlone(`page-load-${size}${NETWORKS[index]}`, "ms", linkMs, note));
      }
    }
    return rows;
  },
};

export const pageClick: Benchmark = {
  name: "page-click",
  rows: ["page-click"],
  onRequest: true,
  async run() {
    const figures = await runScript<{ clickMs: { max: number } }>("click");
    return [{ ...rowAlone(this.name, "ms", [figures.clickMs.max], "the worst click across the 512² map"), figures }];
  },
};

export const pageFrame: Benchmark = {
  name: "page-frame",
  rows: ["page-frame"],
  onRequest: true,
  async run({ players = BATTLE }) {
    const figures = await runScript<{ scriptMsPerFrame: { medianSecond: number } }>("frame", players);
    const note = `script per frame, watching ${players} fight`;
    return [{ ...rowAlone(this.name, "ms of CPU", [figures.scriptMsPerFrame.medianSecond], note), figures }];
  },
};
