import { type GameMap, isWalkable, type Point, terrainAt, tileOf } from "./game-map.ts";
import { clamp, distance, samePlace } from "./geometry.ts";
import { findIslands } from "./islands.ts";
import { JumpSearch } from "./jump-search.ts";
import type { Walls } from "./walls.ts";

/** Waypoints travel on the wire in sixteenths of a tile. */
export const WAYPOINT_STEPS = 16;

/** Straightening wins back most of the length that a greedy search adds. */
const ROUTE_GREED = 1.3;

/** Finds paths on one map. Any number of avatars can share one; its buffers are allocated on first use. */
export class Pathfinder {
  readonly #map: GameMap;
  readonly #walls: Walls;
  #islandLabels: Int32Array | undefined;
  #jumpSearch: JumpSearch | undefined;

  constructor(map: GameMap, walls: Walls) {
    this.#map = map;
    this.#walls = walls;
  }

  /** Does the one-off set-up and a few long searches now, so that the first click pays for neither it nor the JIT. */
  warm(): void {
    const { width, height } = this.#map;
    const island = this.#islands.find((label) => label !== 0);
    if (island === undefined) return;
    const corners = [0, width].flatMap((x) => [0, height].map((y) => this.#nearestPlace({ x, y }, island)));
    for (const from of corners) {
      for (const to of corners) this.route(from, to);
    }
  }

  /** The length of the shortest grid path between the tiles of two points, or Infinity. A diagonal costs √2. */
  gridLength(from: Point, to: Point): number {
    const island = this.#islandAt(from.x, from.y);
    return island !== 0 && island === this.#islandAt(to.x, to.y) ? this.#search.run(from, to, 1) : Infinity;
  }

  /**
   * The waypoints after `from`, on multiples of 1/16 tile, with a clear walk from each to the next.
   * A target that cannot be reached becomes the nearest place that can. Empty if there is nowhere to go.
   */
  route(from: Point, to: Point): Point[] {
    if (!Number.isFinite(to.x) || !Number.isFinite(to.y)) return [];
    const target = { x: snap(clamp(to.x, 0, this.#map.width)), y: snap(clamp(to.y, 0, this.#map.height)) };
    if (this.#clear(from, target)) return straightTo(from, target);

    const island = this.#islandAt(from.x, from.y);
    if (island === 0) return [];
    const goal = this.#nearestPlace(target, island);
    if (this.#clear(from, goal)) return straightTo(from, goal);

    // Jump pruning assumes that cells are expanded by their shortest path, so a greedy search can miss the goal.
    if (this.#search.run(from, goal, ROUTE_GREED) === Infinity) this.#search.run(from, goal, 1);
    return this.#straighten([from, ...this.#search.path(), goal]);
  }

  get #islands(): Int32Array {
    this.#islandLabels ??= findIslands(this.#map).labels;
    return this.#islandLabels;
  }

  get #search(): JumpSearch {
    this.#jumpSearch ??= new JumpSearch(this.#map);
    return this.#jumpSearch;
  }

  #islandAt(x: number, y: number): number {
    if (!isWalkable(terrainAt(this.#map, Math.floor(x), Math.floor(y)))) return 0;
    return this.#islands[tileOf(this.#map, { x, y })] as number;
  }

  #clear(a: Point, b: Point): boolean {
    return this.#walls.clearWalk(a.x, a.y, b.x, b.y);
  }

  #nearestPlace(target: Point, island: number): Point {
    if (this.#islandAt(target.x, target.y) === island && this.#walls.fits(target.x, target.y)) return target;
    const centre = this.#nearestCentre(target, island);
    // An avatar fits anywhere within one waypoint step of a free tile's centre, and often further along a wall.
    const toward = (slackX: number, slackY: number): Point => ({
      x: clamp(target.x, centre.x - slackX, centre.x + slackX),
      y: clamp(target.y, centre.y - slackY, centre.y + slackY),
    });
    const step = 1 / WAYPOINT_STEPS;
    return [toward(step, 0.5 - step), toward(0.5 - step, step)]
      .filter((place) => this.#walls.fits(place.x, place.y))
      .reduce((best, place) => (distance(place, target) < distance(best, target) ? place : best), toward(step, step));
  }

  /** Searches square rings outward until no further ring can hold a nearer tile of the island. */
  #nearestCentre(target: Point, island: number): Point {
    const { width, height } = this.#map;
    const labels = this.#islands;
    const column = Math.floor(target.x);
    const row = Math.floor(target.y);
    let nearest = target;
    let nearestTiles = Infinity;
    for (let ring = 0; ring - 0.5 < nearestTiles; ring++) {
      for (let y = Math.max(row - ring, 0); y <= Math.min(row + ring, height - 1); y++) {
        const stride = Math.abs(y - row) === ring ? 1 : 2 * ring;
        for (let x = column - ring; x <= column + ring; x += stride) {
          if (x < 0 || x >= width || labels[y * width + x] !== island) continue;
          const centre = { x: x + 0.5, y: y + 0.5 };
          const tiles = distance(centre, target);
          if (tiles >= nearestTiles) continue;
          nearest = centre;
          nearestTiles = tiles;
        }
      }
    }
    return nearest;
  }

  /** Keeps only the points at which the path must turn, and drops the first. */
  #straighten(path: Point[]): Point[] {
    const waypoints: Point[] = [];
    for (let anchor = 0; anchor < path.length - 1; ) {
      anchor = this.#furthestInSight(path, anchor);
      waypoints.push(path[anchor] as Point);
    }
    return waypoints;
  }

  /** Doubles its reach and then bisects: testing every point would cost the square of a long leg's length. */
  #furthestInSight(path: Point[], anchor: number): number {
    const from = path[anchor] as Point;
    let seen = anchor + 1;
    let hidden = path.length;
    while (hidden - seen > 1) {
      const probe = hidden === path.length ? Math.min(2 * seen - anchor, hidden - 1) : (seen + hidden) >> 1;
      if (this.#clear(from, path[probe] as Point)) seen = probe;
      else hidden = probe;
    }
    return seen;
  }
}

function straightTo(from: Point, goal: Point): Point[] {
  return samePlace(from, goal) ? [] : [goal];
}

function snap(coordinate: number): number {
  return Math.round(coordinate * WAYPOINT_STEPS) / WAYPOINT_STEPS;
}
