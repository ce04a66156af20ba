import type { Point } from "@nearfield/world";

/** A point that a hot path writes into instead of allocating. */
export interface Cursor {
  x: number;
  y: number;
}

/** Unlike `Math.hypot`, a square root gives the same bits in every engine. */
export function lengthOf(dx: number, dy: number): number {
  return Math.sqrt(dx * dx + dy * dy);
}

export function distance(a: Point, b: Point): number {
  return lengthOf(a.x - b.x, a.y - b.y);
}

export function angleTo(from: Point, to: Point): number {
  return Math.atan2(to.y - from.y, to.x - from.x);
}
