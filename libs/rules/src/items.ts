import type { Point } from "@nearfield/world";
import type { Vitals } from "./avatar.ts";
import type { Game } from "./game.ts";
import { distance } from "./geometry.ts";
import { type ItemSpot, isHeld } from "./item-spots.ts";
import type { ItemKind, State } from "./rules.ts";

export interface ItemState {
  /** Rises each time the item is taken, so that a claim names one particular find. */
  readonly generation: number;
  readonly present: boolean;
  /** Of one that is held. */
  readonly team: number | undefined;
}

/** How much further than its reach a claim is believed, since the claimant may have been corrected meanwhile. */
export const CLAIM_SLACK_TILES = 1;

/** A tile itself, and then its neighbours. */
export const TILES_AROUND: readonly Point[] = [0, -1, 1].flatMap((x) => [0, -1, 1].map((y) => ({ x, y })));

/** How long after its lease ends an item waits for the holder's report. */
export const RESERVE_MS = 5000;

export function kindOf({ rules }: Game, { kind }: ItemSpot): ItemKind {
  return rules.items[kind] as ItemKind;
}

export function reaches(game: Game, at: Point, item: ItemSpot): boolean {
  return distance(at, item) <= kindOf(game, item).reachTiles && game.walls.inSight(at, item);
}

/** Whether a claim from `at` is believed. Its slack goes round the end of a wall, and never through one. */
export function mayHaveReached(game: Game, at: Point, item: ItemSpot): boolean {
  const { walls } = game;
  if (distance(at, item) > kindOf(game, item).reachTiles + CLAIM_SLACK_TILES) return false;
  return TILES_AROUND.some(({ x, y }) => {
    const via = { x: item.x + x, y: item.y + y };
    return walls.fits(via.x, via.y) && walls.inSight(via, item) && walls.inSight(at, via);
  });
}

/** Whether an enemy at `at` keeps a held item from being taken. */
export function guards(game: Game, at: Point, item: ItemSpot): boolean {
  return distance(at, item) <= kindOf(game, item).guardTiles && game.walls.inSight(at, item);
}

/** Whether an avatar of `team` has any use for an item. */
export function wants(kind: ItemKind, item: ItemState, team: number, state: State): boolean {
  return (isHeld(kind) ? item.team !== team : item.present) && kind.wants(state);
}

/** With what these items give, which its owner has yet to count. */
export function afterAwards(game: Game, vitals: Vitals, items: Iterable<number>): Vitals {
  let { state } = vitals;
  for (const item of items) state = game.rules.items[game.items[item]?.kind ?? ""]?.award?.(state) ?? state;
  return state === vitals.state ? vitals : { ...vitals, state };
}
