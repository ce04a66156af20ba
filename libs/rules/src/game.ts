import {
  furnish,
  type GameMap,
  InputError,
  Pathfinder,
  type Point,
  parseMap,
  RegionGrid,
  Walls,
} from "@nearfield/world";
import { HELD_LIMIT, type ItemSpot, isHeld, itemSpotsOf } from "./item-spots.ts";
import { type Mover, WALK_TILES_PER_S } from "./motion.ts";
import type { ItemKind, Rules, RulesSource, Weapon } from "./rules.ts";
import { resolveSettings, type Settings } from "./settings.ts";

/** Plain JSON from which every part builds the same `Game`. */
export interface GameSpec {
  readonly mapName: string;
  readonly mapText: string;
  readonly settings: Partial<Settings>;
}

/** What never changes while a world runs. Cores in one process may share it. */
export interface Game extends Mover {
  readonly map: GameMap;
  readonly settings: Settings;
  readonly source: RulesSource;
  readonly rules: Rules;
  /** Of all classes, each once. */
  readonly weapons: readonly Weapon[];
  readonly spawnPlaces: readonly Point[];
  readonly walls: Walls;
  readonly regions: RegionGrid;
  readonly pathfinder: Pathfinder;
  /** The server of each region. */
  readonly owners: readonly number[];
  /** An item's id is its index here. Those that are held come first. */
  readonly items: readonly ItemSpot[];
  readonly tickMs: number;
  /** The other servers that own a region next to this one. */
  neighboursOf(region: number): readonly number[];
  /** A span of time in whole ticks, rounded up. */
  ticks(ms: number): number;
}

export const INTENT_LAPSE_MS = 5000;

function ownersOf(regions: RegionGrid, { owners, servers }: Settings): readonly number[] {
  if (owners === undefined) {
    const stripeOf = (region: number): number => Math.floor(((region % regions.columns) * servers) / regions.columns);
    return Array.from({ length: regions.count }, (_, region) => stripeOf(region));
  }
  if (owners.length !== regions.count || owners.some((server) => server >= servers)) {
    throw new InputError(`owners: expected ${regions.count} server numbers, each below ${servers}`);
  }
  return owners;
}

export function weaponsOf({ classes }: Rules): Weapon[] {
  return [...new Map(classes.flatMap(({ weapon }) => (weapon ? [[weapon.name, weapon] as const] : []))).values()];
}

function checkPlaces(rules: Rules, walls: Walls, spawnPlaces: readonly Point[], items: readonly ItemSpot[]): void {
  if (spawnPlaces.length === 0) throw new InputError("spawning.places gives no place on this map");
  const places = [
    ...spawnPlaces.map((at) => ["spawning", at] as const),
    ...items.map((at) => [`items.${at.kind}`, at] as const),
  ];
  for (const [name, { x, y }] of places)
    if (!walls.fits(x, y)) throw new InputError(`${name}.places gives (${x}, ${y}), where no avatar can stand`);
  if (items.filter(({ kind }) => isHeld(rules.items[kind] as ItemKind)).length > HELD_LIMIT)
    throw new InputError(`items: at most ${HELD_LIMIT} can be held. Give the others a returnMs.`);
}

/** `sourceOf` finds the game that the settings, or else the map, ask for. */
export function buildGame(spec: GameSpec, sourceOf: (settings: Settings) => RulesSource): Game {
  const drawn = parseMap(spec.mapText, spec.mapName);
  const settings = resolveSettings(drawn.settings, spec.settings);
  const map = furnish(drawn, { seed: settings.seed, teams: settings.teams });
  const source = sourceOf(settings);
  const rules = source.rulesFor(settings.tuning ?? {});
  const walls = new Walls(map);
  const regions = new RegionGrid(map.width, map.height, settings.regionTiles);
  const spawnPlaces = rules.spawning.places(map);
  const items = itemSpotsOf(map, rules);
  checkPlaces(rules, walls, spawnPlaces, items);
  const tickMs = 1000 / settings.tickRate;
  const ticks = (ms: number): number => Math.ceil((ms * settings.tickRate) / 1000);
  const owners = ownersOf(regions, settings);
  const neighbours: (readonly number[])[] = [];
  const neighboursOf = (region: number): readonly number[] => {
    neighbours[region] ??= [...new Set(regions.around(region).map((other) => owners[other] as number))].filter(
      (server) => server !== owners[region],
    );
    return neighbours[region];
  };
  return {
    map,
    settings,
    source,
    rules,
    weapons: weaponsOf(rules),
    spawnPlaces,
    walls,
    regions,
    pathfinder: new Pathfinder(map, walls),
    owners,
    neighboursOf,
    items,
    tickMs,
    ticks,
    stepTiles: WALK_TILES_PER_S / settings.tickRate,
    lapseTicks: ticks(INTENT_LAPSE_MS),
  };
}

export function ownerAt(game: Game, x: number, y: number): number {
  return game.owners[game.regions.at(x, y)] as number;
}
