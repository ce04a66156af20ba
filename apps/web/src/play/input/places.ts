import type { GameMap, Point } from "@nearfield/world";

/** The screen shows ground past the map's edge, and a player can point at it. */
export function keptOnMap({ x, y }: Point, { width, height }: GameMap): Point {
  return { x: Math.min(width - 0.5, Math.max(0.5, x)), y: Math.min(height - 0.5, Math.max(0.5, y)) };
}
