import { AVATAR_RADIUS_TILES, type Point } from "@nearfield/world";
import type { Game } from "./game.ts";
import { type Cursor, distance, lengthOf } from "./geometry.ts";
import { isAlive, type MotionRecord, slide } from "./motion.ts";

export const CONTACT_TILES = 2 * AVATAR_RADIUS_TILES;
export const IDLE_MS = 10_000;
/** Covers the rounding of positions, so that a step along another avatar's edge is not taken for a push. */
export const GRAZE_TILES = 0.01;

/** Another avatar. That of another replica has a virtual collision area round it. */
export interface Obstacle extends Point {
  readonly marginTiles: number;
}

/** `record` is the one in force. A client that walks sends one every few seconds. */
export function isIdle(game: Game, record: MotionRecord, tick: number): boolean {
  return tick - record.tick > game.ticks(IDLE_MS);
}

/** The dead, the idle and anyone at a spawn place can be walked through, so nobody can shut a team in. */
export function isSolid(game: Game, record: MotionRecord, at: Point, tick: number): boolean {
  if (!isAlive(record.life) || isIdle(game, record, tick)) return false;
  const { radiusTiles } = game.rules.spawning;
  if (radiusTiles > 0) for (const place of game.spawnPlaces) if (distance(place, at) <= radiusTiles) return false;
  return true;
}

/**
 * How much of a step goes toward `other` past the point of keeping `gapTiles` from it. Stepping away is always free.
 */
function intrusion(from: Point, dx: number, dy: number, other: Obstacle, gapTiles: number): number {
  const apart = distance(from, other);
  if (apart === 0) return 0;
  const inward = (dx * (other.x - from.x) + dy * (other.y - from.y)) / apart;
  return inward - Math.max(0, apart - gapTiles - other.marginTiles);
}

export function intrudes(from: Point, to: Point, others: readonly Obstacle[], gapTiles: number): boolean {
  for (const other of others) {
    if (intrusion(from, to.x - from.x, to.y - from.y, other, gapTiles) > GRAZE_TILES) return true;
  }
  return false;
}

/**
 * Where a step really ends among other avatars, or `undefined` if none is in its way. Only the one who moves gives
 * way, and `others` are where they stood before the tick, so servers on both sides of a border agree.
 */
export function blockedStep(game: Game, from: Point, to: Point, others: readonly Obstacle[]): Point | undefined {
  if (!intrudes(from, to, others, CONTACT_TILES)) return undefined;
  let dx = to.x - from.x;
  let dy = to.y - from.y;
  for (const other of others) {
    const excess = intrusion(from, dx, dy, other, CONTACT_TILES);
    if (excess <= 0) continue;
    const share = excess / lengthOf(other.x - from.x, other.y - from.y);
    dx -= (other.x - from.x) * share;
    dy -= (other.y - from.y) * share;
  }
  const end: Cursor = { x: from.x, y: from.y };
  slide(game, end, dx, dy);
  return intrudes(from, end, others, CONTACT_TILES) ? { x: from.x, y: from.y } : end;
}
