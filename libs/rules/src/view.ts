import type { Point } from "@nearfield/world";

export const VIEW_WIDTH_TILES = 40;
export const VIEW_HEIGHT_TILES = 24;
/**
 * A client is also told of this margin, so that nothing appears inside the picture between two refreshes of its view.
 */
export const VIEW_MARGIN_TILES = 1.5;

export function inView(focus: Point, at: Point, marginTiles: number = VIEW_MARGIN_TILES): boolean {
  return (
    Math.abs(at.x - focus.x) <= VIEW_WIDTH_TILES / 2 + marginTiles &&
    Math.abs(at.y - focus.y) <= VIEW_HEIGHT_TILES / 2 + marginTiles
  );
}
