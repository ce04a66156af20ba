/** Bytes and CPU, with two proxies beside the server. */
import type { Benchmark } from "../benchmark.ts";
import { compare, onBothSides, type Question } from "../comparison.ts";
import { CROWD, crowdGround, type Ground, SPREAD, spreadGround } from "../maps.ts";
import { type Figures, runTrial } from "../trial.ts";

const BYTES = "bytes/player/s";
const CPU = "µs/player/tick";

function costs(
  name: string,
  usual: { readonly players: number; readonly observers: number },
  groundFor: (players: number) => Ground,
  questions: readonly Question<Figures>[],
): Benchmark {
  return {
    name,
    rows: questions.map((question) => question.name),
    async run(options) {
      const { players = usual.players } = options;
      const { spec, sideTiles } = groundFor(players);
      const workload = { ...usual, name, spec, players, sites: 2, seconds: 5, warmUp: 8 };
      const sides = await onBothSides(options, (side) => runTrial(side, workload, options));
      return questions.map((question) => ({ ...compare(sides, question), players, sideTiles }));
    },
  };
}

export const spread: Benchmark = costs("spread", { ...SPREAD, observers: 32 }, spreadGround, [
  { name: "wire-spread", unit: BYTES, figure: "wireBytes", target: 3 },
  { name: "server-traffic", unit: BYTES, figure: "serverBytes", target: 20 },
  { name: "cpu-spread", unit: CPU, figure: "cpuUs", target: 2 },
]);

export const crowd: Benchmark = costs("crowd", { ...CROWD, observers: 8 }, crowdGround, [
  { name: "wire-crowd", unit: BYTES, figure: "wireBytes", target: 3 },
  { name: "cpu-crowd", unit: CPU, figure: "cpuUs", target: 1 },
]);
