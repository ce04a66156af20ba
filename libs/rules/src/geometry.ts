import type { Point } from "@nearfield/world";

export { distance, lengthOf } from "@nearfield/world";

/** A point that a hot path writes into instead of allocating. */
export interface Cursor {
  x: number;
  y: number;
}

export function angleTo(from: Point, to: Point): number {
  return Math.atan2(to.y - from.y, to.x - from.x);
}
