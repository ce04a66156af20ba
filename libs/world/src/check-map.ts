import { InputError } from "./errors.ts";
import { furnish } from "./furnish.ts";
import { type GameMap, MARKER_NAMES, type MapSettings, type MarkerKind } from "./game-map.ts";
import { findIslands, mainIsland, markersOff } from "./islands.ts";
import type { MapFormat } from "./map-header.ts";
import { parseMapSource } from "./parse-map.ts";
import type { Span } from "./source-lines.ts";

export interface MapProblem {
  readonly line: number;
  readonly column: number;
  readonly message: string;
}

/** What a map's text holds, before `furnish` adds anything. */
export interface MapReport extends Readonly<Record<MarkerKind, number>> {
  readonly name: string;
  readonly format: MapFormat;
  readonly width: number;
  readonly height: number;
  readonly walkableTiles: number;
  /** The walkable tiles that players can get to. */
  readonly reachableTiles: number;
  readonly settings: MapSettings;
  /** Faults that let the text load but rule out a match, in the order of the text. */
  readonly problems: readonly MapProblem[];
}

/** Every marker that the seed adds needs a tile of its own. */
function hasRoom(map: GameMap): boolean {
  try {
    furnish(map, { seed: 1, teams: map.settings.teams ?? 2 });
    return true;
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

export function checkMap(text: string, fallbackName?: string): MapReport {
  const { map, format, rows } = parseMapSource(text, fallbackName);
  const islands = findIslands(map);
  const island = mainIsland(map, islands);
  const problemAt = (x: number, y: number, message: string): MapProblem => {
    const row = rows[Math.floor(y)] as Span;
    return { line: row.line, column: row.column + Math.floor(x), message };
  };
  const problems = markersOff(map, islands, island)
    .map(({ kind, point }) => problemAt(point.x, point.y, `this ${MARKER_NAMES[kind]} is unreachable`))
    .sort((a, b) => a.line - b.line || a.column - b.column);
  if (island === 0) problems.push(problemAt(0, 0, "no tile can be walked"));
  if (problems.length === 0 && !hasRoom(map)) problems.push(problemAt(0, 0, "too few connected tiles for a match"));

  return {
    name: map.name,
    format,
    width: map.width,
    height: map.height,
    walkableTiles: islands.sizes.reduce((sum, size) => sum + size),
    reachableTiles: islands.sizes[island] as number,
    bases: map.bases.length,
    flags: map.flags.length,
    potions: map.potions.length,
    treasures: map.treasures.length,
    spawns: map.spawns.length,
    settings: map.settings,
    problems,
  };
}
