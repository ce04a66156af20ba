/** What the page can show. */
import type { Mode } from "@nearfield/rules";
import type { GameMap } from "@nearfield/world";
import { MAP as FIGHT_MAP } from "./fight.ts";
import { FightTrial } from "./fight-trial.ts";
import type { NetworkSliders } from "./network-sliders.ts";
import { MAP as RACE_MAP } from "./race.ts";
import { RaceTrial } from "./race-trial.ts";
import { FIGHT_READINGS, RACE_READINGS, type Reading } from "./readings.ts";
import type { Trial } from "./trial.ts";

export interface LabScene {
  readonly title: string;
  readonly map: GameMap;
  readonly readings: readonly Reading[];
  readonly gists: Readonly<Record<Mode, string>>;
  readonly Trial: new (mode: Mode, seed: number, sliders: NetworkSliders) => Trial;
}

export const SCENES = {
  race: {
    title: "Treasure race",
    map: RACE_MAP,
    readings: RACE_READINGS,
    gists: {
      server: "Every move goes by way of the server. Safe, but others see it late.",
      client: "Moves go from proxy to proxy. Quick, but two players can take one treasure.",
      hybrid: "Moves go from proxy to proxy. A lone player holds a lease; the server settles contests.",
    },
    Trial: RaceTrial,
  },
  fight: {
    title: "Sword fight",
    map: FIGHT_MAP,
    readings: FIGHT_READINGS,
    gists: {
      server: "The server judges each blow. Safe, but slow.",
      client: "The victim judges each blow. Quicker, but it could lie.",
      hybrid: "Proxies judge each blow, and the server checks them.",
    },
    Trial: FightTrial,
  },
} as const satisfies Record<string, LabScene>;
