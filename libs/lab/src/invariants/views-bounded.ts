import type { Point } from "@nearfield/world";
import type { Invariant } from "./invariant.ts";

/** Half of the promised 40×24 tiles. They are not the cores' constants, so that a change to those is noticed. */
const HALF_WIDTH_TILES = 20;
const HALF_HEIGHT_TILES = 12;
/** The rim of a view, and the walking that its refresh and the settling of positions leave out. */
const SLACK_TILES = 4;

function isFar(a: Point, b: Point): boolean {
  return Math.abs(a.x - b.x) > HALF_WIDTH_TILES + SLACK_TILES || Math.abs(a.y - b.y) > HALF_HEIGHT_TILES + SLACK_TILES;
}

/** A player's client holds no avatar or item beyond its view, so a modified one has nothing more to show. */
export const viewsBounded: Invariant = (stage, { suspect }) => ({
  check({ owned }) {
    for (const { host, gone } of stage.actors) {
      const { client } = host.core;
      const self = owned.get(client.player.avatar);
      if (gone || !client.playing || !self) continue;
      const report = (what: string): void =>
        suspect(`avatar ${self.id} is told of ${what},`, "which is beyond its view");
      for (const id of client.sightings.keys()) if (isFar(self, owned.get(id) ?? self)) report(`avatar ${id}`);
      for (const { id, spot } of client.player.pickups.items.values()) if (isFar(self, spot)) report(`item ${id}`);
    }
  },
});
