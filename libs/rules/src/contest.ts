/** Who wins an item that several can reach. A proxy and the item's server decide it by these same functions. */
import { hashInts, type Point } from "@nearfield/world";
import type { Game } from "./game.ts";
import { distance } from "./geometry.ts";
import { POSITION_STEPS } from "./motion.ts";

/** Of the avatars that share one lease. A larger crowd is left to the server. */
export const RIVAL_LIMIT = 64;

/** One of the avatars that share a lease on an item. */
export interface Rival {
  readonly avatar: number;
  readonly proxy: number;
  /** The date of its claim or, until it has `claimed`, its seal: the earliest date that a claim can still get. */
  tick: number;
  claimed: boolean;
}

/**
 * The first tick at which an avatar that stands at `at` in `tick` can be within `tiles` of `place`. This is Rokkatan's
 * virtual collision area (§4.2), given in time.
 */
export function earliestArrival({ stepTiles }: Game, at: Point, tick: number, place: Point, tiles: number): number {
  // Rounding can lengthen a step.
  return tick + Math.max(0, Math.ceil((distance(at, place) - tiles) / (stepTiles + 1 / POSITION_STEPS)));
}

/** The earliest claims, once nobody else can match them before the lease ends. Until then there are none. */
export function earliestClaims<R extends Rival>(rivals: readonly R[], untilTick: number): R[] {
  const firstTick = Math.min(untilTick, ...rivals.map(({ tick }) => tick));
  const first = rivals.filter(({ tick }) => tick === firstTick);
  return first.every(({ claimed }) => claimed) ? first : [];
}

/** A fair draw for a contest, the same everywhere and in every replay. */
export function lotOf(
  game: Game,
  { item, generation, avatar }: Record<"item" | "generation" | "avatar", number>,
): number {
  return hashInts(game.settings.seed, item, generation, avatar);
}
