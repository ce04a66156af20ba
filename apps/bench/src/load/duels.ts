/** Warriors in pairs. Each walks to its post and attacks the one who stands opposite, and after a death walks back. */

import { tuningOf } from "@nearfield/games/battle";
import { distance } from "@nearfield/rules";
import { createRandom, hashInts, type Point } from "@nearfield/world";
import type { LoadContext } from "./load-context.ts";
import type { Watched } from "./watch.ts";

/** So far apart that no sword reaches the next duel. */
const CELL_TILES = { across: 4, down: 2.5 };
const APART_TILES = 1.5;
/** Round the posts, for the bases. */
const BORDER_TILES = 8;
const AT_POST_TILES = 0.3;
const WAIT_MS = 200;

export interface Duellist extends Pick<Watched, "avatar" | "placeOf"> {
  /** Alive and without a shield, as its own client has it. */
  canFight(nowMs: number): boolean;
  walkTo(post: Point, nowMs: number): void;
  /** Returns the attack's id. */
  attack(at: Point, nowMs: number): number;
}

function columnsFor(players: number): number {
  return Math.ceil(Math.sqrt(players / 2));
}

export function arenaFor(players: number): { width: number; height: number } {
  const columns = columnsFor(players);
  return {
    width: columns * CELL_TILES.across + 2 * BORDER_TILES,
    height: Math.ceil(columns * CELL_TILES.down) + 2 * BORDER_TILES,
  };
}

/** Players 0 and 1 make the first duel. */
export function teamOf(index: number): number {
  return index % 2;
}

/**
 * Every two sites meet once, and every second site meets itself. That gives duels within a site the share that they
 * have among players paired at random.
 */
export function duellistSite(index: number, sites: number): number {
  const all = Array.from({ length: sites }, (_, site) => site);
  const pairs = all.flatMap((a) => all.filter((b) => b > a || (b === a && a % 2 === 0)).map((b) => [a, b]));
  return pairs[Math.floor(index / 2) % pairs.length]?.[teamOf(index)] as number;
}

export class Duels {
  readonly #context: LoadContext;
  readonly #columns: number;
  readonly #players = new Map<number, Duellist>();

  constructor(context: LoadContext, players: number) {
    this.#context = context;
    this.#columns = columnsFor(players);
  }

  /** Returns its mind, which says how many ms to wait before it thinks again. */
  enter(index: number, player: Duellist): (nowMs: number) => number {
    const context = this.#context;
    const random = createRandom(hashInts(context.game.settings.seed, index));
    const rivalIndex = index ^ 1;
    this.#players.set(index, player);
    let engaged = false;
    return (nowMs) => {
      if (context.standing) return WAIT_MS * (0.5 + random());
      if (!this.#isAtPost(index, nowMs)) player.walkTo(this.#postOf(index), nowMs);
      const wasEngaged = engaged;
      engaged = this.#isReady(index, nowMs) && this.#isReady(rivalIndex, nowMs);
      if (!engaged) return WAIT_MS * (0.5 + random());
      // Otherwise both would open at the same moment, and on a far server one blow would often come from the dead.
      if (!wasEngaged) return random() * context.turnMs;
      const victim = (this.#players.get(rivalIndex) as Duellist).avatar;
      const id = player.attack(this.#postOf(rivalIndex), nowMs);
      context.watch.swung({ attacker: player.avatar, victim, id }, nowMs);
      // A cooldown is counted in ticks, and may end a tick after its time.
      const leastMs = tuningOf(context.game).warrior.cooldownMs + 2 * context.game.tickMs;
      return leastMs + 2 * random() * Math.max(context.game.tickMs, context.turnMs - leastMs);
    };
  }

  #postOf(index: number): Point {
    const duel = Math.floor(index / 2);
    return {
      x: BORDER_TILES + (duel % this.#columns) * CELL_TILES.across + teamOf(index) * APART_TILES,
      y: BORDER_TILES + Math.floor(duel / this.#columns) * CELL_TILES.down,
    };
  }

  #isAtPost(index: number, nowMs: number): boolean {
    const player = this.#players.get(index);
    const at = player?.placeOf(player.avatar, nowMs);
    return at !== undefined && distance(at, this.#postOf(index)) < AT_POST_TILES;
  }

  #isReady(index: number, nowMs: number): boolean {
    return this.#isAtPost(index, nowMs) && this.#players.get(index)?.canFight(nowMs) === true;
  }
}
