import type { GameMap, Point } from "@nearfield/world";
import type { ItemKind, Rules } from "./rules.ts";

/** Of the items that are held. */
export const HELD_LIMIT = 256;

export interface ItemSpot extends Point {
  readonly kind: string;
}

export function isHeld({ returnMs }: ItemKind): boolean {
  return returnMs === undefined;
}

export function itemSpotsOf(map: GameMap, { items }: Rules): ItemSpot[] {
  return Object.entries(items)
    .sort(([, a], [, b]) => Number(isHeld(b)) - Number(isHeld(a)))
    .flatMap(([kind, { places }]) => places(map).map(({ x, y }) => ({ kind, x, y })));
}
