import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { createRandom, type GameMap, isWalkable, type Point, parseMap, terrainAt } from "../src/index.ts";

export function drawMap(...rows: string[]): GameMap {
  return parseMap(`format: 1\nmap\n${rows.join("\n")}`);
}

export function shippedMap(name: string): GameMap {
  return parseMap(readFileSync(new URL(`../../../maps/${name}.map`, import.meta.url), "utf8"));
}

/** Scattered obstacles, with the top left tile always free. */
export function scatteredMap(seed: number, side: number, blockedShare: number): GameMap {
  const random = createRandom(seed);
  const tile = () => (random() < blockedShare ? "#T~".charAt(Math.floor(random() * 3)) : ".");
  const rows = Array.from({ length: side }, () => Array.from({ length: side + 3 }, tile).join(""));
  return drawMap(...rows.map((row, y) => (y === 0 ? `.${row.slice(1)}` : row)));
}

export function freeCentres(map: GameMap): Point[] {
  return Array.from(map.terrain.keys(), (tile) => ({
    x: (tile % map.width) + 0.5,
    y: Math.floor(tile / map.width) + 0.5,
  })).filter(({ x, y }) => isWalkable(terrainAt(map, x - 0.5, y - 0.5)));
}

export const scenes = fc.record({
  seed: fc.integer(),
  side: fc.integer({ min: 4, max: 40 }),
  blockedShare: fc.constantFrom(0.02, 0.1, 0.25, 0.4),
});

/** A scene's map, a seeded random source and a way to draw free tiles. */
export function stage({ seed, side, blockedShare }: { seed: number; side: number; blockedShare: number }) {
  const map = scatteredMap(seed, side, blockedShare);
  const random = createRandom(seed + 1);
  const free = freeCentres(map);
  return { map, random, anyFree: () => free[Math.floor(random() * free.length)] as Point };
}

/** The distance to the nearest blocked tile, up to 1, by brute force. */
export function wallGap(map: GameMap, x: number, y: number): number {
  let gap = 1;
  for (let row = Math.floor(y) - 1; row <= y + 1; row++) {
    for (let column = Math.floor(x) - 1; column <= x + 1; column++) {
      if (isWalkable(terrainAt(map, column, row))) continue;
      gap = Math.min(gap, Math.hypot(Math.max(column - x, 0, x - column - 1), Math.max(row - y, 0, y - row - 1)));
    }
  }
  return gap;
}
