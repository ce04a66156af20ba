import { type Behaviour, player, wanderer } from "@nearfield/bots";
import { fighter } from "@nearfield/games/battle";
import { collector, scrambler } from "@nearfield/games/treasure";
import { InputError } from "@nearfield/world";
import type { Extension } from "../extension.ts";
import type { Scenario } from "../scenario.ts";
import { fenceIn } from "./arena.ts";
import { CHEAT_KINDS, HUNTED_KINDS } from "./cheats/kinds.ts";
import { Referee } from "./cheats/referee.ts";
import { keyCollector } from "./key-collector.ts";
import { raider } from "./raider.ts";
import { playRogues } from "./rogues/rogues.ts";
import { DOORS_OPEN_MS, type Script } from "./script.ts";

const BEHAVIOURS: Readonly<Record<string, Behaviour>> = {
  player,
  fighter,
  collector,
  keyCollector,
  scrambler,
  raider,
  wanderer: wanderer(),
};

const ARRIVALS_MS = 4000;

function behaviourOf({ behaviour }: Scenario, extension: Extension | undefined): Behaviour {
  const known = new Map(Object.entries({ ...BEHAVIOURS, ...extension?.behaviours }));
  const found = known.get(behaviour);
  if (!found) throw new InputError(`behaviour: "${behaviour}" is not one of ${[...known.keys()].join(", ")}`);
  return found;
}

/** Bots play the game, as many at each proxy. */
export function playScript(scenario: Scenario, mapName: string, mapText: string, extension?: Extension): Script {
  const { players, arenaTiles, cheats } = scenario;
  const behaviour = behaviourOf(scenario, extension);
  const marksmen = HUNTED_KINDS.reduce((sum, kind) => sum + (cheats?.[kind] ?? 0), 0);
  const warmupMs = scenario.warmupSeconds * 1000;
  return {
    mapName,
    mapText: arenaTiles === undefined ? mapText : fenceIn(mapText, mapName, arenaTiles),
    warmupMs,
    measuredMs: scenario.seconds * 1000,
    direct(run) {
      const random = run.random("arrivals");
      const firstMs = Math.min(DOORS_OPEN_MS, warmupMs / 2);
      const spanMs = Math.min(ARRIVALS_MS, warmupMs / 4);
      // Teams fill in order of arrival, so arriving in turn would tie each team to a few sites.
      for (let index = 0; index < players - marksmen; index++) {
        run.at(firstMs + random() * spanMs, () => run.join(index % run.stage.proxies.length, behaviour));
      }
      if (scenario.rogues) playRogues(run);
      if (!cheats) return;
      const referee = new Referee(run);
      for (const kind of CHEAT_KINDS) {
        for (let index = 0; index < (cheats[kind] ?? 0); index++) {
          const proxy = Math.floor(random() * run.stage.proxies.length);
          run.at(firstMs + random() * spanMs, () => referee.admit(kind, proxy, behaviour, index % 2 === 1));
        }
      }
    },
  };
}
