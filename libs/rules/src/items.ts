import type { GameMap, Point } from "@nearfield/world";
import { POTION_LIMIT } from "./avatar.ts";
import type { Game } from "./game.ts";
import { distance } from "./geometry.ts";
import type { Settings } from "./settings.ts";

export type ItemKind = "treasure" | "potion" | "flag";

export interface ItemSpot extends Point {
  readonly kind: ItemKind;
}

export interface ItemState {
  /** Rises each time the item is taken, so that a claim names one particular find. */
  readonly generation: number;
  readonly present: boolean;
  /** The team that holds a flag. */
  readonly team: number | undefined;
}

export interface ItemStats {
  readonly reachTiles: number;
  /** A rival this near makes it a contest; an enemy this near a flag keeps it from being taken. */
  readonly guardTiles: number;
  /** A flag stays where it is. */
  readonly returnMs: number | undefined;
  /** For the player who takes it. */
  readonly points: number;
}

export const ITEMS: Readonly<Record<ItemKind, ItemStats>> = {
  treasure: { reachTiles: 0.8, guardTiles: 0.8, returnMs: 30_000, points: 10 },
  potion: { reachTiles: 0.8, guardTiles: 0.8, returnMs: 20_000, points: 0 },
  flag: { reachTiles: 1.4, guardTiles: 3, returnMs: undefined, points: 25 },
};

/** How much further than its reach a claim is believed, since the claimant may have been corrected meanwhile. */
export const CLAIM_SLACK_TILES = 1;

/** A tile itself, and then its neighbours. */
export const TILES_AROUND: readonly Point[] = [0, -1, 1].flatMap((x) => [0, -1, 1].map((y) => ({ x, y })));

/** How long after its lease ends an item waits for the holder's report. */
export const RESERVE_MS = 5000;

export function itemSpotsOf(map: GameMap, rules: Settings["rules"]): ItemSpot[] {
  const spots = (kind: ItemKind, places: readonly Point[]): ItemSpot[] => places.map(({ x, y }) => ({ kind, x, y }));
  return rules === "battle"
    ? [...spots("flag", map.flags), ...spots("potion", map.potions)]
    : spots("treasure", map.treasures);
}

export function reaches({ walls }: Game, at: Point, item: ItemSpot): boolean {
  return distance(at, item) <= ITEMS[item.kind].reachTiles && walls.inSight(at, item);
}

/** Whether a claim from `at` is believed. Its slack goes round the end of a wall, and never through one. */
export function mayHaveReached({ walls }: Game, at: Point, item: ItemSpot): boolean {
  if (distance(at, item) > ITEMS[item.kind].reachTiles + CLAIM_SLACK_TILES) return false;
  return TILES_AROUND.some(({ x, y }) => {
    const via = { x: item.x + x, y: item.y + y };
    return walls.fits(via.x, via.y) && walls.inSight(via, item) && walls.inSight(at, via);
  });
}

/** Whether an enemy at `at` keeps a flag from being taken. */
export function guards({ walls }: Game, at: Point, flag: ItemSpot): boolean {
  return distance(at, flag) <= ITEMS.flag.guardTiles && walls.inSight(at, flag);
}

/** Whether an avatar of `team` that carries `potions` has any use for an item. */
export function wants(kind: ItemKind, item: ItemState, team: number, potions: number): boolean {
  if (kind === "flag") return item.team !== team;
  return item.present && (kind !== "potion" || potions < POTION_LIMIT);
}
