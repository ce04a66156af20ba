import type { Point } from "@nearfield/world";

/** Finds the things near a place. Rebuilt as a whole, so a thing's cell is where it stood when it was added. */
export class Proximity<Thing extends Point> {
  private readonly cellTiles: number;
  private readonly cells = new Map<number, Thing[]>();

  constructor(cellTiles: number) {
    this.cellTiles = cellTiles;
  }

  rebuild(things: Iterable<Thing>): void {
    for (const [key, cell] of this.cells) {
      if (cell.length === 0) this.cells.delete(key);
      else cell.length = 0;
    }
    for (const thing of things) this.add(thing);
  }

  add(thing: Thing): void {
    const key = this.cellOf(thing.y) * 4096 + this.cellOf(thing.x);
    const cell = this.cells.get(key);
    if (cell) cell.push(thing);
    else this.cells.set(key, [thing]);
  }

  /** Everything within a rectangle around `centre`. */
  within(centre: Point, halfWidth: number, halfHeight: number = halfWidth): Thing[] {
    const found: Thing[] = [];
    const { x, y } = centre;
    const left = this.cellOf(x - halfWidth);
    const right = this.cellOf(x + halfWidth);
    const bottom = this.cellOf(y + halfHeight);
    for (let row = this.cellOf(y - halfHeight); row <= bottom; row++) {
      for (let column = left; column <= right; column++) {
        const cell = this.cells.get(row * 4096 + column);
        if (!cell) continue;
        for (const thing of cell) {
          if (Math.abs(thing.x - x) <= halfWidth && Math.abs(thing.y - y) <= halfHeight) found.push(thing);
        }
      }
    }
    return found;
  }

  private cellOf(tiles: number): number {
    return Math.max(0, Math.floor(tiles / this.cellTiles));
  }
}
