import { type GameMap, isWalkable, type Point } from "./game-map.ts";
import { OpenList } from "./open-list.ts";

/** Without a bound, a step round one tree would scan open ground to the far side of the map. */
const MAX_JUMP_TILES = 16;

/** Sums of 1 and √2 taken in another order differ by less than this, and unequal sums by far more. */
const COST_TOLERANCE = 1e-7;

const NO_JUMP = 0;

/**
 * A* over jump points, on a grid where a diagonal step needs both tiles beside it free.
 * Cells are the map's tiles inside a blocked frame one cell wide, which spares every bounds check.
 */
export class JumpSearch {
  readonly #stride: number;
  readonly #free: Uint8Array;
  readonly #costs: Float64Array;
  readonly #parents: Int32Array;
  /** `#search` for a cell that this search has reached, and its negation once expanded. Saves clearing the arrays. */
  readonly #marks: Int32Array;
  readonly #open = new OpenList();
  #search = 0;
  #goal = 0;
  #goalColumn = 0;
  #goalRow = 0;
  #greed = 1;

  constructor({ width, height, terrain }: GameMap) {
    const stride = width + 2;
    const free = new Uint8Array(stride * (height + 2));
    for (let row = 0; row < height; row++) {
      copyWalkable(terrain, row * width, free, (row + 1) * stride + 1, width);
    }
    this.#stride = stride;
    this.#free = free;
    this.#costs = new Float64Array(free.length);
    this.#parents = new Int32Array(free.length);
    this.#marks = new Int32Array(free.length);
  }

  /**
   * The length of a path between two walkable tiles, or Infinity. With a `greed` of 1 the path is the shortest.
   * A higher one overrates the distance left, and so finds a slightly longer path much sooner.
   */
  run(from: Point, to: Point, greed: number): number {
    const start = this.#cellOf(from);
    this.#goal = this.#cellOf(to);
    this.#goalColumn = this.#goal % this.#stride;
    this.#goalRow = (this.#goal / this.#stride) | 0;
    this.#greed = greed;
    this.#search++;
    this.#open.size = 0;
    this.#reach(start, start, 0);
    while (this.#open.size > 0) {
      const cell = this.#open.pop();
      if (cell === this.#goal) return this.#costs[cell] as number;
      if (this.#marks[cell] === this.#search) this.#expand(cell);
    }
    return Infinity;
  }

  /** The centre of every tile on the path that `run` last found, from start to goal. */
  path(): Point[] {
    const points = [this.#centreOf(this.#goal)];
    let cell = this.#goal;
    for (let parent = this.#parents[cell] as number; parent !== cell; parent = this.#parents[cell] as number) {
      const step = this.#acrossFrom(cell, parent) + this.#downFrom(cell, parent);
      while (cell !== parent) {
        cell += step;
        points.push(this.#centreOf(cell));
      }
    }
    return points.reverse();
  }

  #expand(cell: number): void {
    this.#marks[cell] = -this.#search;
    const stride = this.#stride;
    const parent = this.#parents[cell] as number;
    const across = this.#acrossFrom(parent, cell);
    const down = this.#downFrom(parent, cell);
    if (across !== 0 && down !== 0) {
      this.#goStraight(cell, across, stride);
      this.#goStraight(cell, down, 1);
      this.#goDiagonally(cell, across, down);
    } else if (cell !== parent) {
      const step = across + down;
      const side = across === 0 ? 1 : stride;
      this.#goStraight(cell, step, side);
      this.#turnIfForced(cell, step, side);
      this.#turnIfForced(cell, step, -side);
    } else {
      for (let sign = -1; sign <= 1; sign += 2) {
        this.#goStraight(cell, sign, stride);
        this.#goStraight(cell, sign * stride, 1);
        this.#goDiagonally(cell, sign, stride);
        this.#goDiagonally(cell, sign, -stride);
      }
    }
  }

  /** A shortest path leaves a straight line only where a wall beside it has just ended. */
  #turnIfForced(cell: number, step: number, side: number): void {
    if (this.#free[cell + side] === 0 || this.#free[cell + side - step] === 1) return;
    this.#goStraight(cell, side, step);
    this.#goDiagonally(cell, step, side);
  }

  #goStraight(cell: number, step: number, side: number): void {
    const tiles = this.#jump(cell, step, side);
    if (tiles !== NO_JUMP) this.#reach(cell + tiles * step, cell, (this.#costs[cell] as number) + tiles);
  }

  #goDiagonally(from: number, first: number, second: number): void {
    const free = this.#free;
    let cell = from;
    for (let tiles = 1; free[cell + first] === 1 && free[cell + second] === 1; tiles++) {
      cell += first + second;
      if (free[cell] === 0) return;
      if (
        cell === this.#goal ||
        this.#jump(cell, first, second) !== NO_JUMP ||
        this.#jump(cell, second, first) !== NO_JUMP
      ) {
        this.#reach(cell, from, (this.#costs[from] as number) + tiles * Math.SQRT2);
        return;
      }
    }
  }

  /** Tiles along `step` to the next cell worth expanding. */
  #jump(from: number, step: number, side: number): number {
    const free = this.#free;
    const goal = this.#goal;
    let cell = from;
    let sides = (free[cell - side] as number) | ((free[cell + side] as number) << 1);
    for (let tiles = 1; tiles <= MAX_JUMP_TILES; tiles++) {
      cell += step;
      if (free[cell] === 0) return NO_JUMP;
      const sidesBefore = sides;
      sides = (free[cell - side] as number) | ((free[cell + side] as number) << 1);
      if ((sides & ~sidesBefore) !== 0 || cell === goal) return tiles;
    }
    return MAX_JUMP_TILES;
  }

  #reach(cell: number, parent: number, cost: number): void {
    const mark = this.#marks[cell];
    if (mark === -this.#search) return;
    if (mark === this.#search && cost > (this.#costs[cell] as number) - COST_TOLERANCE) return;
    this.#marks[cell] = this.#search;
    this.#costs[cell] = cost;
    this.#parents[cell] = parent;
    const row = (cell / this.#stride) | 0;
    const columns = Math.abs(cell - row * this.#stride - this.#goalColumn);
    const rows = Math.abs(row - this.#goalRow);
    const left = Math.max(columns, rows) + (Math.SQRT2 - 1) * Math.min(columns, rows);
    this.#open.push(cell, cost + this.#greed * left);
  }

  #acrossFrom(from: number, to: number): number {
    return Math.sign((to % this.#stride) - (from % this.#stride));
  }

  #downFrom(from: number, to: number): number {
    const stride = this.#stride;
    return Math.sign(((to / stride) | 0) - ((from / stride) | 0)) * stride;
  }

  #cellOf(point: Point): number {
    return ((point.y | 0) + 1) * this.#stride + (point.x | 0) + 1;
  }

  #centreOf(cell: number): Point {
    return { x: (cell % this.#stride) - 0.5, y: Math.floor(cell / this.#stride) - 0.5 };
  }
}

function copyWalkable(
  terrain: Uint8Array,
  firstTile: number,
  free: Uint8Array,
  firstCell: number,
  count: number,
): void {
  for (let i = 0; i < count; i++) free[firstCell + i] = isWalkable(terrain[firstTile + i] as number) ? 1 : 0;
}
