import { type GameMap, isWalkable, MARKER_KINDS, type MarkerKind, type Point, tileOf } from "./game-map.ts";

/** An island is a set of tiles that an avatar can walk between. */
export interface Islands {
  /** Each tile's island, or 0 where it cannot be walked. */
  readonly labels: Int32Array;
  /** Tiles in each island, by label. */
  readonly sizes: readonly number[];
}

export interface Marker {
  readonly kind: MarkerKind;
  readonly point: Point;
}

/** A diagonal step needs both tiles beside it free, so straight neighbours alone decide what is connected. */
export function findIslands(map: GameMap): Islands {
  const labels = new Int32Array(map.terrain.length);
  const sizes = [0];
  for (let tile = 0; tile < labels.length; tile++) {
    if (labels[tile] === 0 && isWalkable(map.terrain[tile] as number)) {
      sizes.push(flood(map, labels, tile, sizes.length));
    }
  }
  return { labels, sizes };
}

/** The island where the match is played: the one with most bases, then most other markers, then most tiles. */
export function mainIsland(map: GameMap, { labels, sizes }: Islands): number {
  const votes = new Float64Array(sizes.length);
  const markers = markersOf(map);
  for (const { kind, point } of markers) {
    const island = labels[tileOf(map, point)] as number;
    votes[island] = (votes[island] as number) + (kind === "bases" ? markers.length : 1);
  }
  let main = 0;
  for (let island = 1; island < sizes.length; island++) {
    const lead = (votes[island] as number) - (votes[main] as number);
    if (main === 0 || lead > 0 || (lead === 0 && (sizes[island] as number) > (sizes[main] as number))) main = island;
  }
  return main;
}

export function markersOf(map: GameMap): Marker[] {
  return MARKER_KINDS.flatMap((kind) => map[kind].map((point) => ({ kind, point })));
}

export function markersOff(map: GameMap, { labels }: Islands, island: number): Marker[] {
  return markersOf(map).filter(({ point }) => labels[tileOf(map, point)] !== island);
}

/** Fills whole runs of a row at a time, and returns how many tiles it filled. */
function flood(map: GameMap, labels: Int32Array, start: number, label: number): number {
  const { terrain, width } = map;
  const pending = [start];
  let size = 0;
  for (let tile = pending.pop(); tile !== undefined; tile = pending.pop()) {
    if (labels[tile] !== 0) continue;
    const rowStart = tile - (tile % width);
    let first = tile;
    let end = tile + 1;
    while (first > rowStart && isWalkable(terrain[first - 1] as number)) first--;
    while (end < rowStart + width && isWalkable(terrain[end] as number)) end++;
    labels.fill(label, first, end);
    size += end - first;
    if (first >= width) queueRuns(terrain, labels, first - width, end - width, pending);
    if (end + width <= labels.length) queueRuns(terrain, labels, first + width, end + width, pending);
  }
  return size;
}

function queueRuns(terrain: Uint8Array, labels: Int32Array, first: number, end: number, pending: number[]): void {
  let inRun = false;
  for (let tile = first; tile < end; tile++) {
    const walkable = isWalkable(terrain[tile] as number);
    if (walkable && !inRun && labels[tile] === 0) pending.push(tile);
    inRun = walkable;
  }
}
