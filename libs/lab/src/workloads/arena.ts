import { isWalkable, parseMap, terrainAt } from "@nearfield/world";

const TERRAIN_CHARACTERS = ".=T~#";
const SEARCH_STEP_TILES = 4;

/**
 * The same map with wall everywhere but in one square: the most open one, and of equals the most central. It has no
 * markers, so bases, flags and potions come from the seed and all lie inside.
 */
export function fenceIn(mapText: string, mapName: string, sideTiles: number): string {
  const map = parseMap(mapText, mapName);
  const { width, height } = map;
  const across = Math.min(sideTiles, width);
  const down = Math.min(sideTiles, height);
  // A summed-area table: the walkable tiles above and to the left of each corner.
  const sums = new Int32Array((width + 1) * (height + 1));
  const sumAt = (x: number, y: number): number => sums[y * (width + 1) + x] as number;
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const open = isWalkable(terrainAt(map, x, y)) ? 1 : 0;
      sums[(y + 1) * (width + 1) + x + 1] = open + sumAt(x, y + 1) + sumAt(x + 1, y) - sumAt(x, y);
    }
  }
  let best = { left: 0, top: 0, merit: Number.NEGATIVE_INFINITY };
  for (let top = 0, bottom = down; bottom <= height; top += SEARCH_STEP_TILES, bottom += SEARCH_STEP_TILES) {
    for (let left = 0, right = across; right <= width; left += SEARCH_STEP_TILES, right += SEARCH_STEP_TILES) {
      const open = sumAt(right, bottom) - sumAt(left, bottom) - sumAt(right, top) + sumAt(left, top);
      const offCentre = (Math.abs(left + right - width) + Math.abs(top + bottom - height)) / (width + height);
      if (open - offCentre > best.merit) best = { left, top, merit: open - offCentre };
    }
  }
  const inside = (x: number, y: number): boolean =>
    x >= best.left && x < best.left + sideTiles && y >= best.top && y < best.top + sideTiles;
  const rows = Array.from({ length: height }, (_, y) =>
    Array.from({ length: width }, (_, x) => (inside(x, y) ? TERRAIN_CHARACTERS[terrainAt(map, x, y)] : "#")).join(""),
  );
  const header = Object.entries(map.settings).map(([key, value]) => `${key}: ${value}`);
  return ["format: 1", ...header, "map", ...rows].join("\n");
}
