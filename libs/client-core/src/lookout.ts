import { distance, type Game } from "@nearfield/rules";
import type { Point } from "@nearfield/world";

const SLOTS = 32;

/**
 * Finds which of many things are near the player without looking at each every tick. A thing that is far off is put
 * away until the first tick at which it could be near.
 */
export class Lookout<Thing extends { lookTick: number }> {
  private readonly slots: Thing[][] = Array.from({ length: SLOTS }, () => []);
  private readonly nearTiles: number;
  private readonly closingTiles: number;
  private readonly near: Thing[] = [];
  private tick = 0;

  /** `walkers` is 2 where the things walk too, and otherwise 1. */
  constructor(game: Game, nearTiles: number, walkers: number) {
    this.nearTiles = nearTiles;
    this.closingTiles = walkers * game.stepTiles;
  }

  /** For a thing that is new, or has jumped. */
  notice(thing: Thing): void {
    if (thing.lookTick === 0) return;
    thing.lookTick = 0;
    this.near.push(thing);
  }

  /** `placeOf` gives nothing for a thing that has gone, which is then forgotten until it is noticed again. */
  look(at: Point, tick: number, placeOf: (thing: Thing) => Point | undefined): readonly Thing[] {
    for (let due = Math.max(this.tick + 1, tick - SLOTS + 1); due <= tick; due++) {
      const slot = this.slots[due % SLOTS] as Thing[];
      while (slot.length > 0) {
        const thing = slot.pop() as Thing;
        if (thing.lookTick > 0 && thing.lookTick <= tick) this.notice(thing);
      }
    }
    this.tick = Math.max(this.tick, tick);
    const { near } = this;
    let kept = 0;
    for (const thing of near) {
      const place = placeOf(thing);
      const spareTicks = place ? Math.floor((distance(at, place) - this.nearTiles) / this.closingTiles) : 0;
      if (!place) thing.lookTick = -1;
      else if (spareTicks < 1) near[kept++] = thing;
      else {
        thing.lookTick = this.tick + Math.min(SLOTS - 1, spareTicks);
        this.slots[thing.lookTick % SLOTS]?.push(thing);
      }
    }
    if (kept < near.length) near.length = kept;
    return near;
  }
}
