import { Proximity } from "@nearfield/rules";
import type { Point } from "@nearfield/world";
import type { Audiences } from "./audiences.ts";
import type { Body } from "./body.ts";
import type { Context } from "./context.ts";

/** An avatar counts as in its region from a tile outside, on either side of a border, and shadows lag a little. */
const UNSURE_TILES = 3;

/** How near anyone else is, or could suddenly be. Leases follow from it. */
export class Rivals {
  private readonly spawns = new Proximity<Point>(32);
  private readonly spawnRadiusTiles: number;
  private readonly context: Context;
  private readonly audiences: Audiences;

  constructor(context: Context, audiences: Audiences) {
    this.audiences = audiences;
    this.context = context;
    this.spawns.rebuild(context.game.spawnPlaces);
    this.spawnRadiusTiles = context.game.rules.spawning.radiusTiles;
  }

  /** Whether the shadows round `place` can be relied on. Where a handoff is overdue, `self` may stand far from them. */
  isKnown(place: Point, self: Body): boolean {
    return !self.stranded && this.audiences.hearsAround(this.context.game.regions.at(place.x, place.y));
  }

  /**
   * From `place` to the nearest living avatar other than `self`, spawn place or unknown territory. Shadows reach one
   * region past the border, so at least that much is known in every direction.
   */
  nearestTiles(place: Point, self: Body, regionsKnown = 1): number {
    if (!this.isKnown(place, self)) return 0;
    const { context, spawns, spawnRadiusTiles } = this;
    const { restedTiles } = context;
    const knownTiles = Math.min(regionsKnown * context.game.settings.regionTiles, 32) - UNSURE_TILES;
    const spawnTiles = Math.max(0, spawns.nearestTiles(place, knownTiles + spawnRadiusTiles) - spawnRadiusTiles);
    const tiles = context.living.nearestTiles(place, spawnTiles, self);
    return Math.max(0, context.resting.nearestTiles(place, tiles + restedTiles, self) - restedTiles);
  }

  /** From the settled tick until a grant can be at the client of `body`. */
  deliveryTicks(body: Body): number {
    const { game, horizon } = this.context;
    return game.ticks(horizon.lagMs + horizon.delayOf(body.home)) + 1;
  }
}
