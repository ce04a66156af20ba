/** Turn delay and hit delay, with every packet held up for as long as its path is long. */
import { SITES } from "@nearfield/lab";
import type { Benchmark } from "../benchmark.ts";
import { compare, onBothSides } from "../comparison.ts";
import { USUAL_TURN_MS } from "../load/load-context.ts";
import { duelGround, spreadGround } from "../maps.ts";
import type { Distances } from "../testbed.ts";
import { type Figures, runTrial } from "../trial.ts";

/** Few enough that no process waits for a core, which would count as delay. */
const PLAYERS = 64;

const ONE_SITE: Distances = { lastMileMs: 10, loss: 0, toServerMs: [120], betweenSitesMs: [[0]] };
const EIGHT_SITES: Distances = {
  ...ONE_SITE,
  toServerMs: SITES.roundTripsMs.map(([toVirginia = 0]) => toVirginia),
  betweenSitesMs: SITES.roundTripsMs,
};

function delays(name: string, distances: Distances, figure: keyof Figures, target: number, seconds = 3): Benchmark {
  return {
    name,
    rows: [name],
    async run(options) {
      const { players = PLAYERS } = options;
      const { spec, sideTiles } = spreadGround(players);
      const sites = distances.toServerMs.length;
      const workload = { name, spec, players, observers: players, sites, distances, seconds, warmUp: 4 };
      const sides = await onBothSides(options, (side) => runTrial(side, workload, options));
      return [{ ...compare(sides, { name, unit: "ms", figure, target }), players, sideTiles }];
    },
  };
}

function hitDelays(name: string, distances: Distances, target: number, seconds: number): Benchmark {
  return {
    name,
    rows: [name],
    async run(options) {
      const { players = PLAYERS, turnMs: [blowMs = USUAL_TURN_MS] = [] } = options;
      const sites = distances.toServerMs.length;
      const workload = {
        name,
        ...duelGround(players),
        players,
        observers: players,
        duelling: true,
        sites,
        distances,
        seconds,
        // The first duels, which all begin at once, are over by then.
        warmUp: 15,
      };
      const sides = await onBothSides(options, (side) => runTrial(side, workload, { ...options, turnMs: [blowMs] }));
      return [
        {
          ...compare(sides, { name, unit: "ms", figure: "hitDelayMeanMs", target }),
          turnMs: undefined,
          blowMs,
          players,
        },
      ];
    },
  };
}

export const sameSite: Benchmark = delays("turn-delay-same-site", ONE_SITE, "turnDelayMeanMs", 5, 2);
export const world: Benchmark = delays("turn-delay-world", EIGHT_SITES, "turnDelayMeanMs", 1.5);
export const loss: Benchmark = delays("turn-delay-loss", { ...ONE_SITE, loss: 0.05 }, "turnDelayP99Ms", 3, 10);
export const hitSameSite: Benchmark = hitDelays("hit-delay-same-site", { ...ONE_SITE, toServerMs: [240] }, 5, 8);
/** Between sites the delay depends on the victim's health, so a window holds a whole duel and the walk back. */
export const hitWorld: Benchmark = hitDelays("hit-delay-world", EIGHT_SITES, 1.2, 20);
