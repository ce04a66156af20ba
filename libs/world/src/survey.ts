import type { GameMap } from "./game-map.ts";

/** Whole-number step costs in a ratio close to 1 : √2, so that distances need no heap. */
const STRAIGHT_COST = 5;
const DIAGONAL_COST = 7;

/** For each tile, how many tiles of open ground lie round it in every direction, plus one. 0 off the island. */
export function measureRoom({ width, height }: GameMap, labels: Int32Array, island: number): Uint8Array {
  const room = new Uint8Array(labels.length);
  for (let tile = 0; tile < room.length; tile++) room[tile] = labels[tile] === island ? 1 : 0;
  const grow = (tile: number, back: number, limit: number): void => {
    if (room[tile] === 0) return;
    const behind = tile + back * width;
    const least = Math.min(
      room[tile + back] as number,
      room[behind - 1] as number,
      room[behind] as number,
      room[behind + 1] as number,
    );
    room[tile] = Math.min(least + 1, limit);
  };
  // Tiles on the map's edge keep their 1. The rest take the lesser of a sweep down and a sweep up.
  for (let row = 1; row < height - 1; row++) {
    for (let tile = row * width + 1; tile < (row + 1) * width - 1; tile++) grow(tile, -1, 255);
  }
  for (let row = height - 2; row > 0; row--) {
    for (let tile = (row + 1) * width - 2; tile > row * width; tile--) grow(tile, 1, room[tile] as number);
  }
  return room;
}

/** Returns a look-up of the walking distance from `start`, in tiles, within about 1% of the shortest grid path. */
export function measureWalks({ width }: GameMap, room: Uint8Array, start: number): (tile: number) => number {
  // Costs start at 1, which leaves 0 to mean "not reached".
  const costs = new Int32Array(room.length);
  const buckets = Array.from({ length: DIAGONAL_COST + 1 }, (): number[] => []);
  let pending = 0;
  const reach = (tile: number, cost: number): boolean => {
    if (tile < 0 || tile >= room.length || room[tile] === 0) return false;
    if (costs[tile] === 0 || cost < (costs[tile] as number)) {
      costs[tile] = cost;
      (buckets[cost % buckets.length] as number[]).push(tile);
      pending++;
    }
    return true;
  };

  reach(start, 1);
  for (let cost = 1; pending > 0; cost++) {
    const bucket = buckets[cost % buckets.length] as number[];
    while (bucket.length > 0) {
      const tile = bucket.pop() as number;
      pending--;
      if (costs[tile] !== cost) continue;
      const column = tile % width;
      const left = column > 0 && reach(tile - 1, cost + STRAIGHT_COST);
      const right = column < width - 1 && reach(tile + 1, cost + STRAIGHT_COST);
      for (let beside = tile - width; beside <= tile + width; beside += 2 * width) {
        if (!reach(beside, cost + STRAIGHT_COST)) continue;
        if (left) reach(beside - 1, cost + DIAGONAL_COST);
        if (right) reach(beside + 1, cost + DIAGONAL_COST);
      }
    }
  }
  return (tile) => ((costs[tile] as number) - 1) / STRAIGHT_COST;
}
