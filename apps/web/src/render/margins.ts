import type { SceneAvatar } from "@nearfield/client-core";
import { AVATAR_RADIUS_TILES } from "@nearfield/world";
import { POINTS_PER_TILE } from "../art/brush.ts";
import { ring } from "../art/signs.ts";
import type { Stage } from "./stage.ts";

export const MARGIN_COLOUR = "#f7a8e0";

/** The virtual collision areas round the avatars of other replicas, which this player's body cannot enter. */
export function drawMargins(stage: Stage, avatars: readonly SceneAvatar[]): void {
  for (const { x, y, alive, marginTiles } of avatars) {
    if (!alive || !marginTiles) continue;
    stage.put(ring(MARGIN_COLOUR, (AVATAR_RADIUS_TILES + marginTiles) * POINTS_PER_TILE, 2.5, 12), x, y);
  }
}
