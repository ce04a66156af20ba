import type { Point } from "./game-map.ts";
import { distance, lengthOf } from "./geometry.ts";
import { type Ground, gapTo, type Site } from "./ground.ts";
import { measureWalks } from "./survey.ts";

export const BASE_OPEN_TILES = 5;
export const FLAG_OPEN_TILES = 3;

/** The share of the island that lies nearer to the hub than the bases do. */
const SHARE_INSIDE_BASES = 0.65;

/**
 * Gives irregular terrain a rough symmetry. Places are named by a bearing and a walking distance from a hub in the
 * middle, so that what is placed once per team, at even bearings, is equally far from the hub for all of them.
 */
export class Arena {
  readonly hub: Site;
  /** The walking distance from the hub at which bases belong. */
  readonly radiusTiles: number;
  readonly #ground: Ground;
  readonly #walkTo: (tile: number) => number;
  readonly #north: Point;

  /** Bearings count from the first of the map's own bases, or else from `firstTurn`. */
  constructor(ground: Ground, firstTurn: number) {
    const { sites, map } = ground;
    const middle = meanOf(map.bases.length > 1 ? map.bases : sites);
    const hubCost = (site: Site) => distance(site, middle) + 4 * lackOfRoom(site, FLAG_OPEN_TILES);
    this.hub = sites.reduce((best, site) => (hubCost(site) < hubCost(best) ? site : best));
    this.#ground = ground;
    this.#walkTo = measureWalks(map, ground.room, this.hub.tile);
    const walks = Float64Array.from(sites, (site) => this.#walkTo(site.tile)).sort();
    this.radiusTiles = walks[Math.floor(walks.length * SHARE_INSIDE_BASES)] as number;
    const [base] = map.bases;
    this.#north = base ? { x: base.x - this.hub.x, y: base.y - this.hub.y } : rotate({ x: 1, y: 0 }, firstTurn);
  }

  /** Takes the site that best fits a bearing (in turns) and a walk from the hub, with room and away from `others`. */
  place(turns: number, walkTiles: number, openTiles: number, others: readonly Point[]): Point {
    const bearing = rotate(this.#north, turns);
    const scale = 1 / (lengthOf(bearing.x, bearing.y) || 1);
    const spacing = Math.min(4 * openTiles, this.radiusTiles / 2);
    const roomWeight = 2 + this.radiusTiles / 12;
    const cost = (site: Site): number => {
      const dx = site.x - this.hub.x;
      const dy = site.y - this.hub.y;
      const reach = lengthOf(dx, dy) * scale;
      const offX = dx - bearing.x * reach;
      const offY = dy - bearing.y * reach;
      const offBearing = lengthOf(offX, offY);
      const offWalk = Math.abs(this.#walkTo(site.tile) - walkTiles);
      const crowding = spacing - gapTo(site, others, spacing);
      // A longer walk is unfair, while a wrong bearing is only untidy.
      return offBearing + 3 * offWalk + roomWeight * lackOfRoom(site, openTiles) + 8 * crowding;
    };
    return this.#ground.takeBest(cost);
  }
}

export function lackOfRoom(site: Site, openTiles: number): number {
  return Math.max(openTiles - site.open, 0);
}

function meanOf(points: readonly Point[]): Point {
  return {
    x: points.reduce((sum, point) => sum + point.x, 0) / points.length,
    y: points.reduce((sum, point) => sum + point.y, 0) / points.length,
  };
}

/** Doubles a tiny angle repeatedly, because `Math.sin` and `Math.cos` may differ between engines. */
function rotate(vector: Point, turns: number): Point {
  const doublings = 24;
  let cos = 1;
  let sin = (2 * Math.PI * (turns % 1)) / (1 << doublings);
  for (let i = 0; i < doublings; i++) [cos, sin] = [cos * cos - sin * sin, 2 * cos * sin];
  return { x: vector.x * cos - vector.y * sin, y: vector.x * sin + vector.y * cos };
}
