/**
 * The race: two rivals race for the treasures in the middle while two loners roam the flanks. Everyone follows the
 * match clock and the seed and heeds nobody, so the three modes get the same input.
 */
import { type Behaviour, parseScenario, type Scenario } from "@nearfield/lab";
import type { Mode } from "@nearfield/rules";
import { createRandom, hashInts, type Point, parseMap } from "@nearfield/world";
import { type NetworkSliders, networkOf } from "./network-sliders.ts";

export const MAP_TEXT = `format: 1
name: Lab
rules: treasure
map
TTTTTTTTTTTTTTTTTTTTTTTTTTTTT
T.............$.............T
T.$...$...............$...$.T
T.............$.............T
T...$...................$...T
T.............$.............T
T.$.........S...S.........$.T
T.....$.......$.......$.....T
T...........................T
T...$.........$.........$...T
T...........S...S...........T
T.$...........$...........$.T
T.....$...............$.....T
T.............$.............T
T...$...................$...T
T.............$.............T
TTTTTTTTTTTTTTTTTTTTTTTTTTTTT
`;

export const MAP = parseMap(MAP_TEXT, "Lab");

export interface Part {
  readonly site: number;
  readonly rival: boolean;
}

export const WARMUP_MS = 7000;
const MIDDLE_X = MAP.width / 2;
const PRIZES = MAP.treasures.filter(({ x }) => x === MIDDLE_X);
/** Down the column and back in short steps. A lap takes longer than a treasure needs to return. */
const PRIZE_ORDER = [4, 6, 7, 5, 3, 1, 0, 2];
const RACE_MS = 4000;
const DASH_AT_MS = 2400;
const RUN_UP_TILES = 3;
/** The most by which a rival is late off the mark. */
const REACTION_MS = 60;
const ROAM_MS = 600;

export function scenarioOf(mode: Mode, seed: number, sliders: NetworkSliders): Scenario {
  return parseScenario({
    mode,
    seed,
    behaviour: "actor",
    players: 4,
    warmupSeconds: WARMUP_MS / 1000,
    seconds: 3600,
    settings: { servers: 1, matchSeconds: 7200 },
    network: networkOf(sliders),
  });
}

interface Cue {
  readonly goal: Point;
  readonly untilMs: number;
}

function race(seed: number, site: number, matchMs: number): Cue {
  const number = Math.floor(matchMs / RACE_MS);
  const prize = PRIZES[PRIZE_ORDER[number % PRIZE_ORDER.length] as number] as Point;
  const dashMs = number * RACE_MS + DASH_AT_MS + createRandom(hashInts(seed, site, number))() * REACTION_MS;
  const mark = { x: prize.x + (site === 0 ? -RUN_UP_TILES : RUN_UP_TILES), y: prize.y };
  return matchMs < dashMs ? { goal: mark, untilMs: dashMs } : { goal: prize, untilMs: (number + 1) * RACE_MS };
}

function roam(seed: number, site: number, matchMs: number): Cue {
  const beat = Math.floor(matchMs / ROAM_MS + site / 2);
  const random = createRandom(hashInts(seed, site, beat, 1));
  const fromEdge = 1.5 + random() * 6;
  const goal = { x: site === 0 ? fromEdge : MAP.width - fromEdge, y: 1.5 + random() * (MAP.height - 3) };
  return { goal, untilMs: (beat + 1 - site / 2) * ROAM_MS };
}

export function actorBehaviour(seed: number, partOf: (index: number) => Part): Behaviour {
  return ({ index, controls }) =>
    ({ nowMs, matchMs }) => {
      const { site, rival } = partOf(index);
      const { goal, untilMs } = (rival ? race : roam)(seed, site, matchMs);
      controls.walkTo(goal.x, goal.y, nowMs);
      return untilMs - matchMs + 1;
    };
}
