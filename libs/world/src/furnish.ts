import { Arena, BASE_OPEN_TILES, FLAG_OPEN_TILES, lackOfRoom } from "./arena.ts";
import { InputError } from "./errors.ts";
import { type GameMap, MARKER_NAMES, MAX_ITEMS, MAX_TEAMS, type Point } from "./game-map.ts";
import { distance } from "./geometry.ts";
import { Ground, gapTo } from "./ground.ts";
import { findIslands, mainIsland, markersOff } from "./islands.ts";
import { createRandom } from "./random.ts";

const TILES_PER = { flags: 4000, potions: 1000, treasures: 150, spawns: 1500 } as const;
const MIN_SPAWNS = 8;

/** Turning by this share again and again never repeats a bearing, and leaves no wide gap. */
const GOLDEN_SHARE = 0.618034;

/**
 * Makes a map ready for a match: exactly `teams` bases, and every kind of item that the map has none of, all within
 * reach of each other. Every engine computes the same result, so only the seed needs to be sent.
 */
export function furnish(map: GameMap, { seed, teams }: { seed: number; teams: number }): GameMap {
  if (!Number.isInteger(teams) || teams < 1 || teams > MAX_TEAMS) {
    throw new InputError(`teams must be a whole number from 1 to ${MAX_TEAMS}, not ${teams}`);
  }
  const random = createRandom(seed);
  const ground = playableGround(map, random);
  const wanted = (kind: keyof typeof TILES_PER, least: number): number =>
    Math.min(Math.max(Math.round(ground.area / TILES_PER[kind]), least), MAX_ITEMS[kind]);

  let { bases, flags, potions, treasures, spawns } = map;
  if (bases.length > 0) bases = bases.length < teams ? addBases(ground, teams) : mostSpread(bases, teams);
  if (bases.length === 0 || flags.length === 0) {
    const arena = new Arena(ground, random());
    if (bases.length === 0) bases = placeBases(arena, teams);
    if (flags.length === 0) flags = placeFlags(ground, arena, bases, wanted("flags", teams + 1));
  }
  if (potions.length === 0) potions = spreadOut(ground, wanted("potions", 2), bases);
  if (treasures.length === 0) treasures = scatter(ground, wanted("treasures", 1));
  if (spawns.length === 0) {
    spawns = spreadOut(ground, Math.min(wanted("spawns", MIN_SPAWNS), Math.max(ground.unusedTiles, 1)), []);
  }
  return { ...map, bases, flags, potions, treasures, spawns };
}

function playableGround(map: GameMap, random: () => number): Ground {
  const islands = findIslands(map);
  const island = mainIsland(map, islands);
  if (island === 0) throw new InputError(`${map.name} has no tile that can be walked`);
  const [stranded] = markersOff(map, islands, island);
  if (stranded) {
    const tile = `(${Math.floor(stranded.point.x)}, ${Math.floor(stranded.point.y)})`;
    throw new InputError(`${map.name}: the ${MARKER_NAMES[stranded.kind]} at tile ${tile} is unreachable`);
  }
  return new Ground(map, islands.labels, island, random);
}

/** The subset whose closest pair is furthest apart; of equals, the one with the lowest numbers. */
function mostSpread(bases: readonly Point[], count: number): readonly Point[] {
  let best: readonly Point[] = [];
  let widest = -1;
  const extend = (chosen: readonly Point[], next: number, gap: number): void => {
    if (gap <= widest) return;
    if (chosen.length === count) {
      best = chosen;
      widest = gap;
      return;
    }
    for (let index = next; index < bases.length; index++) {
      const base = bases[index] as Point;
      extend([...chosen, base], index + 1, gapTo(base, chosen, gap));
    }
  };
  extend([], 0, Infinity);
  return best;
}

/** Each further base goes as far as it can from those before it. */
function addBases(ground: Ground, teams: number): Point[] {
  const bases = [...ground.map.bases];
  while (bases.length < teams) {
    bases.push(ground.takeBest((site) => -gapTo(site, bases, Infinity) / (1 + lackOfRoom(site, BASE_OPEN_TILES))));
  }
  return bases;
}

function placeBases(arena: Arena, teams: number): Point[] {
  const bases: Point[] = [];
  while (bases.length < teams) bases.push(arena.place(bases.length / teams, arena.radiusTiles, BASE_OPEN_TILES, bases));
  return bases;
}

/** One flag at the hub, then rings of one flag per team. The first ring lies midway between the bases' bearings. */
function placeFlags(ground: Ground, arena: Arena, bases: readonly Point[], wanted: number): Point[] {
  const teams = bases.length;
  // On a tiny map the other kinds need most of the tiles.
  const rings = Math.floor((Math.min(wanted, Math.ceil(ground.unusedTiles / 8)) - 1) / teams);
  const placed = [...bases, ground.takeBest((site) => distance(site, arena.hub))];
  for (let ring = 0; ring < rings; ring++) {
    const walkTiles = arena.radiusTiles * Math.sqrt((ring + 0.7) / rings);
    for (let team = 0; team < teams; team++) {
      placed.push(arena.place((team + 0.5 + ring * GOLDEN_SHARE) / teams, walkTiles, FLAG_OPEN_TILES, placed));
    }
  }
  return placed.slice(teams);
}

/** Best-candidate sampling: random, but without clumps, and off the walls where it can be. */
function spreadOut(ground: Ground, count: number, avoided: readonly Point[]): Point[] {
  const spacing = Math.sqrt(ground.area / count);
  const placed = [...avoided];
  for (let i = 0; i < count; i++) {
    placed.push(ground.takeBestOf(8, (site) => -gapTo(site, placed, spacing) / (1 + lackOfRoom(site, 1))));
  }
  return placed.slice(avoided.length);
}

function scatter(ground: Ground, count: number): Point[] {
  return Array.from({ length: count }, () => ground.takeBestOf(2, (site) => lackOfRoom(site, 1)));
}
