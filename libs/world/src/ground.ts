import { InputError } from "./errors.ts";
import { centreOf, type GameMap, type Point, tileOf } from "./game-map.ts";
import { distance } from "./geometry.ts";
import { markersOf } from "./islands.ts";
import { measureRoom } from "./survey.ts";

/** Bases and flags are chosen among at most this many tiles, so that the cost does not grow with the map. */
const MAX_SITES = 4096;

export interface Site extends Point {
  readonly tile: number;
  /** Tiles of open ground in every direction. */
  readonly open: number;
}

/** The island on which a match is played, and which of its tiles are still unused. */
export class Ground {
  readonly map: GameMap;
  readonly area: number;
  readonly room: Uint8Array;
  readonly #tiles: Int32Array;
  readonly #used: Set<number>;
  readonly #random: () => number;
  #sites: Site[] | undefined;

  constructor(map: GameMap, labels: Int32Array, island: number, random: () => number) {
    const tiles = new Int32Array(labels.length);
    let area = 0;
    for (let tile = 0; tile < labels.length; tile++) {
      if (labels[tile] === island) tiles[area++] = tile;
    }
    this.map = map;
    this.area = area;
    this.room = measureRoom(map, labels, island);
    this.#tiles = tiles;
    this.#used = new Set(markersOf(map).map(({ point }) => tileOf(map, point)));
    this.#random = random;
  }

  get unusedTiles(): number {
    return this.area - this.#used.size;
  }

  /** An even sample of the island; all of it, if it is small. */
  get sites(): readonly Site[] {
    const count = Math.min(this.area, MAX_SITES);
    this.#sites ??= Array.from({ length: count }, (_, index) => {
      const jitter = count < this.area ? this.#random() : 0;
      return this.#siteAt(Math.floor(((index + jitter) * this.area) / count));
    });
    return this.#sites;
  }

  /** Uses up the unused site of lowest cost. */
  takeBest(cost: (site: Site) => number, among: readonly Site[] = this.sites): Point {
    let best: Site | undefined;
    let lowest = Infinity;
    for (const site of among) {
      const value = cost(site);
      if (value >= lowest || this.#used.has(site.tile)) continue;
      best = site;
      lowest = value;
    }
    const { tile } = best ?? this.#draw();
    this.#used.add(tile);
    return centreOf(this.map, tile);
  }

  /** Uses up the best of a few unused tiles drawn at random. */
  takeBestOf(draws: number, cost: (site: Site) => number): Point {
    const drawn: Site[] = [];
    while (drawn.length < draws) drawn.push(this.#draw());
    return this.takeBest(cost, drawn);
  }

  #draw(): Site {
    if (this.unusedTiles === 0) {
      throw new InputError(`${this.map.name} is too small: its ${this.area} connected tiles cannot hold a match`);
    }
    let index = Math.floor(this.#random() * this.area);
    while (this.#used.has(this.#tiles[index] as number)) index = (index + 1) % this.area;
    return this.#siteAt(index);
  }

  #siteAt(index: number): Site {
    const tile = this.#tiles[index] as number;
    const { x, y } = centreOf(this.map, tile);
    return { x, y, tile, open: (this.room[tile] as number) - 1 };
  }
}

/** The distance to the nearest of `others`, or `limit` if that is less. */
export function gapTo(point: Point, others: readonly Point[], limit: number): number {
  let gap = limit;
  for (const other of others) {
    if (Math.abs(other.x - point.x) < gap) gap = Math.min(gap, distance(point, other));
  }
  return gap;
}
