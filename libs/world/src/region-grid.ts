/** How far an avatar may stray from its region before it changes region, so that a border does not flap. */
export const FOLLOW_SLACK_TILES = 1;

export interface Bounds {
  readonly left: number;
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
}

/** Cuts a map into square regions, numbered row by row from 0. The last column and row may be narrower. */
export class RegionGrid {
  readonly columns: number;
  readonly rows: number;
  readonly count: number;
  readonly sizeTiles: number;
  readonly #width: number;
  readonly #height: number;

  constructor(width: number, height: number, sizeTiles = 16) {
    this.#width = width;
    this.#height = height;
    this.sizeTiles = sizeTiles;
    this.columns = Math.ceil(width / sizeTiles);
    this.rows = Math.ceil(height / sizeTiles);
    this.count = this.columns * this.rows;
  }

  /** A point outside the map belongs to the nearest region. */
  at(x: number, y: number): number {
    return this.#cell(y, this.rows) * this.columns + this.#cell(x, this.columns);
  }

  /** `right` and `bottom` are exclusive and never lie past the map. */
  bounds(region: number): Bounds {
    const left = (region % this.columns) * this.sizeTiles;
    const top = Math.floor(region / this.columns) * this.sizeTiles;
    const right = Math.min(left + this.sizeTiles, this.#width);
    const bottom = Math.min(top + this.sizeTiles, this.#height);
    return { left, top, right, bottom };
  }

  /** In ascending order, `at` of every point in the rectangle, its edges included. */
  touching(left: number, top: number, right: number, bottom: number): number[] {
    const firstColumn = this.#cell(left, this.columns);
    const lastColumn = this.#cell(right, this.columns);
    const lastRow = this.#cell(bottom, this.rows);
    const regions: number[] = [];
    for (let row = this.#cell(top, this.rows); row <= lastRow; row++) {
      for (let column = firstColumn; column <= lastColumn; column++) regions.push(row * this.columns + column);
    }
    return regions;
  }

  /** The up to eight regions that share a side or a corner with this one. */
  around(region: number): number[] {
    const { left, top, right, bottom } = this.bounds(region);
    return this.touching(left - 1, top - 1, right, bottom).filter((other) => other !== region);
  }

  /** Stays in the column of `current`, and in its row, until the point is more than one tile outside that. */
  follow(current: number, x: number, y: number): number {
    const region = this.at(x, y);
    if (region === current || !(current >= 0 && current < this.count)) return region;
    const { left, top, right, bottom } = this.bounds(current);
    const leftColumn = Math.max(left - x, x - right) > FOLLOW_SLACK_TILES;
    const leftRow = Math.max(top - y, y - bottom) > FOLLOW_SLACK_TILES;
    return this.at(leftColumn ? x : left, leftRow ? y : top);
  }

  /** How far a point can move, at least, before `follow` takes it out of `current`. */
  tilesToLeave(current: number, x: number, y: number): number {
    const { left, top, right, bottom } = this.bounds(current);
    return Math.min(x - left, right - x, y - top, bottom - y) + FOLLOW_SLACK_TILES;
  }

  #cell(coordinate: number, cells: number): number {
    return coordinate > 0 ? Math.min(Math.floor(coordinate / this.sizeTiles), cells - 1) : 0;
  }
}
