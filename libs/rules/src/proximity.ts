import type { Point } from "@nearfield/world";
import { lengthOf } from "./geometry.ts";

/** Spreads the rows of cells over the buckets, and keeps the cells of one row together in memory. */
const ROW_STRIDE = 1031;
const END = -1;

const hits: number[] = [];

/**
 * Finds the things near a place, as they stood when it was last rebuilt. Their places are copied into flat arrays, so
 * a search touches no thing that it does not return.
 */
export class Proximity<Thing extends Point> {
  private readonly cellsPerTile: number;
  private things: readonly Thing[] = [];
  /** The first thing of each bucket, and for each thing the next one, its cell, and its x and y. */
  private firsts = new Int32Array(1).fill(END);
  private nexts = new Int32Array(0);
  private cells = new Int32Array(0);
  private places = new Float64Array(0);

  constructor(cellTiles: number) {
    this.cellsPerTile = 1 / cellTiles;
  }

  /** Keeps `things`, which must not change afterwards. */
  rebuild(things: readonly Thing[]): void {
    const count = things.length;
    if (count > this.nexts.length) {
      const capacity = 2 ** Math.ceil(Math.log2(count));
      this.firsts = new Int32Array(4 * capacity);
      this.nexts = new Int32Array(capacity);
      this.cells = new Int32Array(capacity);
      this.places = new Float64Array(2 * capacity);
    }
    const { firsts, nexts, cells, places } = this;
    this.things = things;
    firsts.fill(END);
    for (let index = count - 1; index >= 0; index--) {
      const { x, y } = things[index] as Thing;
      const cell = this.cellOf(y) * ROW_STRIDE + this.cellOf(x);
      const bucket = cell & (firsts.length - 1);
      nexts[index] = firsts[bucket] as number;
      firsts[bucket] = index;
      cells[index] = cell;
      places[2 * index] = x;
      places[2 * index + 1] = y;
    }
  }

  /** Everything within a rectangle around `centre`. */
  within(centre: Point, halfWidth: number, halfHeight: number = halfWidth): Thing[] {
    const found: Thing[] = [];
    for (let at = 0, count = this.search(centre, halfWidth, halfHeight); at < count; at++) {
      found.push(this.things[hits[at] as number] as Thing);
    }
    return found;
  }

  /** How far the nearest thing other than `except` is, or `mostTiles` if none is nearer. */
  nearestTiles(place: Point, mostTiles: number, except?: Thing): number {
    const { places, things } = this;
    let nearest = mostTiles;
    for (let at = 0, count = this.search(place, mostTiles, mostTiles); at < count; at++) {
      const index = hits[at] as number;
      const tiles = lengthOf((places[2 * index] as number) - place.x, (places[2 * index + 1] as number) - place.y);
      if (tiles < nearest && things[index] !== except) nearest = tiles;
    }
    return nearest;
  }

  /** Leaves what it finds in `hits`, and returns how many. */
  private search({ x, y }: Point, halfWidth: number, halfHeight: number): number {
    const { firsts, nexts, cells, places } = this;
    const left = this.cellOf(x - halfWidth);
    const right = this.cellOf(x + halfWidth);
    const bottom = this.cellOf(y + halfHeight);
    let count = 0;
    for (let row = this.cellOf(y - halfHeight); row <= bottom; row++) {
      for (let cell = row * ROW_STRIDE + left; cell <= row * ROW_STRIDE + right; cell++) {
        for (let index = firsts[cell & (firsts.length - 1)] as number; index !== END; index = nexts[index] as number) {
          if (cells[index] !== cell || Math.abs((places[2 * index] as number) - x) > halfWidth) continue;
          if (Math.abs((places[2 * index + 1] as number) - y) <= halfHeight) hits[count++] = index;
        }
      }
    }
    return count;
  }

  private cellOf(tiles: number): number {
    return Math.min(ROW_STRIDE - 1, Math.max(0, tiles * this.cellsPerTile)) | 0;
  }
}
