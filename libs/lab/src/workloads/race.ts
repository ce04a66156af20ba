/** Pairs walk down lanes of treasure, one player on either side, and at each treasure run for it at an agreed tick. */
import type { Behaviour } from "@nearfield/bots";
import { InputError, MAX_ITEMS, MAX_SIDE_TILES } from "@nearfield/world";
import { proxySitesOf } from "../links.ts";
import type { Scenario } from "../scenario.ts";
import { drawField } from "./field.ts";
import { DOORS_OPEN_MS, type Script } from "./script.ts";

const DEFAULT_TRIALS = 1000;
const LANE_TILES = 8;
const SPAWN_ROWS = [1, 3];
const FIRST_ROW = 6;
const ROW_TILES = 3;
/** Each player waits this far from the treasure, and runs until it is this near. */
const MARK_TILES = 2;
const FINISH_TILES = 0.5;
const TRIAL_MS = 2000;
const RUN_MS = 600;
/** Four waves of players join, this far apart, and the last has as long again to reach its marks. */
const WAVE_MS = 1500;

interface Course {
  readonly lanes: number;
  readonly trials: number;
  /** The match time of the first start. */
  readonly startMs: number;
}

/** Even rows are for the same tick and odd rows for one tick apart, until each kind has had all its trials. */
function rowsOf(lane: number, lanes: number, trials: number): number {
  return 2 * Math.max(0, Math.ceil((trials - lane) / lanes));
}

function runner({ lanes, trials, startMs }: Course, far: boolean): Behaviour {
  return ({ game, controls }) => {
    let lane: number | undefined;
    let row = 0;
    let onMark = false;
    return ({ self, nowMs, matchMs }) => {
      lane ??= Math.floor(self.avatar.x / LANE_TILES);
      if (row >= rowsOf(lane, lanes, trials)) return Number.POSITIVE_INFINITY;
      const side = (lane % 2 === 0) === far ? -1 : 1;
      const tiles = onMark ? FINISH_TILES : MARK_TILES;
      controls.walkTo((lane + 0.5) * LANE_TILES + 0.5 + side * tiles, FIRST_ROW + row * ROW_TILES + 0.5, nowMs);
      onMark = !onMark;
      if (!onMark) {
        row++;
        return RUN_MS;
      }
      const late = row % 4 === (far ? 1 : 3);
      // The middle of a tick, so that a small error in either clock changes nothing.
      return (game.ticks(startMs + row * TRIAL_MS) + (late ? 1.5 : 0.5)) * game.tickMs - matchMs;
    };
  };
}

export function raceScript(scenario: Scenario): Script {
  const { players, trials = DEFAULT_TRIALS } = scenario;
  const lanes = players / 2;
  const mostPlayers = Math.min(MAX_ITEMS.spawns, (2 * MAX_SIDE_TILES) / LANE_TILES);
  if (players % 2 !== 0 || players > mostPlayers) {
    throw new InputError(`players: a race needs an even number, up to ${mostPlayers}`);
  }
  if (proxySitesOf(scenario.network).length !== 2) {
    throw new InputError("network.proxySites: a race needs two proxies, one for each player of a pair");
  }
  const rows = rowsOf(0, lanes, trials);
  const height = FIRST_ROW + rows * ROW_TILES;
  if (height > MAX_SIDE_TILES) throw new InputError(`trials: ${trials} are too many for ${players} players`);

  const middles = Array.from({ length: lanes }, (_, lane) => (lane + 0.5) * LANE_TILES);
  const spawns = SPAWN_ROWS.flatMap((y) => middles.map((x) => ({ x, y })));
  const treasures = middles.flatMap((x, lane) =>
    Array.from({ length: rowsOf(lane, lanes, trials) }, (_, row) => ({ x, y: FIRST_ROW + row * ROW_TILES })),
  );
  const warmupMs = Math.max(scenario.warmupSeconds * 1000, DOORS_OPEN_MS + 5 * WAVE_MS);
  const measuredMs = rows * TRIAL_MS;
  return {
    mapName: "race",
    mapText: drawField(lanes * LANE_TILES, height, spawns, treasures),
    settings: { rules: "treasure", matchSeconds: (warmupMs + measuredMs) / 1000 + 60 },
    warmupMs,
    measuredMs,
    direct(run) {
      const course = { lanes, trials, startMs: run.stage.matchMs + warmupMs };
      // Avatars get start places in order of arrival, so the near player has the lower number in half of the lanes.
      const half = Math.ceil(lanes / 2);
      const waves = [
        { proxy: 0, size: half },
        { proxy: 1, size: lanes - half },
        { proxy: 1, size: half },
        { proxy: 0, size: lanes - half },
      ];
      for (const [wave, { proxy, size }] of waves.entries()) {
        run.at(DOORS_OPEN_MS + wave * WAVE_MS, () => {
          for (let joined = 0; joined < size; joined++) run.join(proxy, runner(course, proxy === 1));
        });
      }
    },
  };
}
