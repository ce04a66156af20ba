/** Who sees whom, and what a proxy holds, when players are spread evenly over a square. */
import { inView, settingsSchema, VIEW_HEIGHT_TILES, VIEW_MARGIN_TILES, VIEW_WIDTH_TILES } from "@nearfield/rules";
import { createRandom, type GameMap, isWalkable, type Point, terrainAt } from "@nearfield/world";
import { edgeOf } from "./search.ts";

const { marginTiles, regionTiles } = settingsSchema.parse({});
const WIDEST_TILES = 1e6;
const PAIRS = 1_000_000;

/** The chance that two places on a square are within these distances of each other. */
function nearShare(sideTiles: number, wideTiles: number, highTiles: number): number {
  const along = (tiles: number): number => 1 - (1 - Math.min(1, tiles / sideTiles)) ** 2;
  return along(wideTiles) * along(highTiles);
}

/** The chance that one player sees another. */
export function viewShare(sideTiles: number): number {
  return nearShare(sideTiles, VIEW_WIDTH_TILES / 2 + VIEW_MARGIN_TILES, VIEW_HEIGHT_TILES / 2 + VIEW_MARGIN_TILES);
}

/** The share of a regional world that a proxy with this many players holds. */
export function heldShare(sideTiles: number, players: number): number {
  const wideTiles = marginTiles + regionTiles / 2;
  const highTiles = wideTiles - (VIEW_WIDTH_TILES - VIEW_HEIGHT_TILES) / 2;
  return 1 - (1 - nearShare(sideTiles, wideTiles, highTiles)) ** players;
}

/**
 * The square on which one player sees another with this chance. Players who gather are on a smaller one than the map.
 */
export function sideFor(share: number): number {
  return edgeOf(1, WIDEST_TILES, (sideTiles) => viewShare(sideTiles) >= share);
}

function sideAmong(pair: (random: () => number) => readonly [Point, Point]): number {
  const random = createRandom(1);
  let seen = 0;
  for (let tried = 0; tried < PAIRS; tried++) if (inView(...pair(random))) seen++;
  return sideFor(seen / PAIRS);
}

/** The square that is as crowded as this map's walkable tiles. */
export function sideOf(map: GameMap): number {
  const tiles: Point[] = [];
  for (let y = 0; y < map.height; y++)
    for (let x = 0; x < map.width; x++) if (isWalkable(terrainAt(map, x, y))) tiles.push({ x, y });
  const place = (random: () => number): Point => {
    const { x, y } = tiles[Math.floor(random() * tiles.length)] ?? { x: 0, y: 0 };
    return { x: x + random(), y: y + random() };
  };
  return sideAmong((random) => [place(random), place(random)]);
}

/** The same for players who set out from these places, and have strayed up to `strayTiles` along each axis. */
export function sideAround(map: GameMap, starts: readonly Point[], strayTiles: number): number {
  const place = (index: number, random: () => number): Point => {
    const { x, y } = starts[index % starts.length] as Point;
    const at = { x: x + strayTiles * (random() - random()), y: y + strayTiles * (random() - random()) };
    return isWalkable(terrainAt(map, Math.floor(at.x), Math.floor(at.y))) ? at : place(index, random);
  };
  return sideAmong((random) => {
    const one = Math.floor(random() * starts.length);
    const other = one + 1 + Math.floor(random() * (starts.length - 1));
    return [place(one, random), place(other, random)];
  });
}
