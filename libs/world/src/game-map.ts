/** A place in tiles. Tile (i, j) covers [i, i + 1) × [j, j + 1). */
export interface Point {
  readonly x: number;
  readonly y: number;
}

export const AVATAR_RADIUS_TILES = 0.4;

/** Grass and road can be walked. Forest and wall stop arrows; water does not. */
export const Terrain = { grass: 0, road: 1, forest: 2, water: 3, wall: 4 } as const;

export const MAX_SIDE_TILES = 2048;
export const MAX_TEAMS = 16;
export const MAX_ITEMS = { flags: 64, potions: 256, treasures: 8000, spawns: 512 } as const;

export interface MapSettings {
  readonly rules?: "battle" | "treasure";
  readonly teams?: number;
  readonly matchSeconds?: number;
  readonly startScore?: number;
}

/** Every point in a map is the centre of a tile. Outside the map is wall. */
export interface GameMap {
  readonly name: string;
  readonly width: number;
  readonly height: number;
  /** One `Terrain` value per tile, row by row. */
  readonly terrain: Uint8Array;
  /** Indexed by team. */
  readonly bases: readonly Point[];
  readonly flags: readonly Point[];
  readonly potions: readonly Point[];
  readonly treasures: readonly Point[];
  /** Where players start in a treasure hunt. */
  readonly spawns: readonly Point[];
  readonly settings: MapSettings;
}

/** A map's lists of points, and the word for one member of each. */
export const MARKER_NAMES = {
  bases: "base",
  flags: "flag",
  potions: "potion",
  treasures: "treasure",
  spawns: "spawn",
} as const;
export type MarkerKind = keyof typeof MARKER_NAMES;
export const MARKER_KINDS = Object.keys(MARKER_NAMES) as MarkerKind[];

export function terrainAt(map: GameMap, column: number, row: number): number {
  const inside = column >= 0 && row >= 0 && column < map.width && row < map.height;
  return inside ? (map.terrain[row * map.width + column] as number) : Terrain.wall;
}

export function isWalkable(terrain: number): boolean {
  return terrain <= Terrain.road;
}

/** The index into `terrain` of a point that lies inside the map. */
export function tileOf(map: GameMap, point: Point): number {
  return Math.floor(point.y) * map.width + Math.floor(point.x);
}

export function centreOf(map: GameMap, tile: number): Point {
  return { x: (tile % map.width) + 0.5, y: Math.floor(tile / map.width) + 0.5 };
}
