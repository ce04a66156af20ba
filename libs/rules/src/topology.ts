import { type Mover, WALK_TILES_PER_S } from "./motion.ts";

/** Servers own regions and proxies hold a part of the world; or every proxy holds it all, and owns its players. */
export const TOPOLOGIES = ["regional", "replicated"] as const;

/** Margins are whole multiples of this fraction of a tile. */
export const MARGIN_STEPS = 16;
/** Enough for 76 ms between two proxies. With more, rivals near an item would too often keep each other from it. */
export const MARGIN_CAP_TILES = 0.625;

/** How far the virtual collision area of another proxy's avatar reaches past its body (Rokkatan §4.2). */
export function marginTilesFor({ stepTiles }: Mover, delayMs: number): number {
  const tiles = 2 * stepTiles + (delayMs / 1000) * WALK_TILES_PER_S;
  return Math.min(MARGIN_CAP_TILES, Math.ceil(tiles * MARGIN_STEPS) / MARGIN_STEPS);
}
