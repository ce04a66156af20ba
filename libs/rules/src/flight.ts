import { type Point, samePlace } from "@nearfield/world";
import type { HitJudge } from "./authority.ts";
import { areEnemies, weaponOf } from "./avatar.ts";
import type { Game } from "./game.ts";
import { lengthOf } from "./geometry.ts";
import type { Weapon } from "./rules.ts";

/** Begins at `x`, `y` at `tick`, toward a place and not at an object (Rokkatan §2.1.2). */
export interface Attack extends Point {
  readonly avatar: number;
  /** The tick that the attacker stamped on it. With `avatar` it names the attack, even if `tick` was re-dated. */
  readonly id: number;
  readonly tick: number;
  readonly team: number;
  readonly classIndex: number;
  readonly aim: Point;
  /** Whom a homing projectile follows, and the only one that it can hit; zero for nobody. */
  readonly target: number;
  /** Fixed by the attacker's proxy, so that a change of mode leaves no attack in flight without a judge. */
  readonly judge: HitJudge;
}

/** No projectile flies longer. */
export const FLIGHT_MS = 2000;

/** One number for an attack. An attacker's ids would have to be 2^20 ticks apart to collide. */
export function attackKey(avatar: number, id: number): number {
  return avatar * 2 ** 20 + (id % 2 ** 20);
}

/** Whether two copies of one attack fly the same way. */
export function sameAttack(a: Attack, b: Attack): boolean {
  return a.tick === b.tick && a.target === b.target && samePlace(a, b) && samePlace(a.aim, b.aim);
}

/** One attack on one victim. */
export interface Blow {
  readonly attacker: number;
  readonly id: number;
  readonly victim: number;
}

export function blowKey({ attacker, id, victim }: Blow): string {
  return `${attacker}/${id}/${victim}`;
}

/** No friendly fire. */
export function threatens(game: Game, attack: Attack, avatar: number, team: number): boolean {
  if (avatar === attack.avatar || !areEnemies(game, attack.team, team)) return false;
  return !weaponOf(game, attack).homing || avatar === attack.target;
}

/**
 * How sharply a homing projectile turns, as the weight per second of the way to its target against its present
 * direction.
 */
export const HOMING_PER_S = 9;
/** A stretch can end on the very face of a wall, so what it touches is seen from this far back. */
export const WALL_GAP_TILES = 1 / 1024;

/** An attack, tick by tick. Whoever judges it and whoever draws it runs this same flight. */
export class Flight {
  readonly attack: Attack;
  readonly weapon: Weapon;
  /** The tick that the stretch from `fromX`, `fromY` to `x`, `y` ends at. */
  tick: number;
  fromX = 0;
  fromY = 0;
  x = 0;
  y = 0;
  dirX = 0;
  dirY = 0;
  private readonly game: Game;
  private leftTiles = 0;

  constructor(game: Game, attack: Attack) {
    this.game = game;
    this.attack = attack;
    this.weapon = weaponOf(game, attack);
    const aimTiles = lengthOf(attack.aim.x - attack.x, attack.aim.y - attack.y);
    this.dirX = aimTiles > 0 ? (attack.aim.x - attack.x) / aimTiles : 1;
    this.dirY = aimTiles > 0 ? (attack.aim.y - attack.y) / aimTiles : 0;
    this.fromX = this.x = attack.x;
    this.fromY = this.y = attack.y;
    this.tick = attack.tick;
    this.leftTiles = this.weapon.rangeTiles;
    if (!this.consumable) {
      this.fly(Math.min(aimTiles, this.leftTiles));
      this.fromX = this.x;
      this.fromY = this.y;
      this.leftTiles = 0;
    }
  }

  /** The present stretch is its last. */
  get spent(): boolean {
    return this.leftTiles <= 0;
  }

  /** A blow hits everyone at its place; a projectile only the first in its way. */
  get consumable(): boolean {
    return this.weapon.speedTilesPerS > 0;
  }

  /** Moves on by a tick. `target` is where the attack's target stands at the present tick, if that is known. */
  advance(target: Point | undefined): void {
    const seconds = this.game.tickMs / 1000;
    const gap = target ? lengthOf(target.x - this.x, target.y - this.y) : 0;
    if (target && gap > 0 && this.weapon.homing) {
      const pull = (HOMING_PER_S * seconds) / gap;
      const dirX = this.dirX + (target.x - this.x) * pull;
      const dirY = this.dirY + (target.y - this.y) * pull;
      this.dirX = dirX / lengthOf(dirX, dirY);
      this.dirY = dirY / lengthOf(dirX, dirY);
    }
    this.tick++;
    this.fly(Math.min(this.leftTiles, this.weapon.speedTilesPerS * seconds));
  }

  threatens(avatar: number, team: number): boolean {
    return threatens(this.game, this.attack, avatar, team);
  }

  /** By how much the present stretch misses an avatar that stands at `at`, walls aside. Below zero it hits. */
  gapTiles(at: Point): number {
    const along = this.along(at);
    const offX = at.x - this.fromX - this.dirX * along;
    return lengthOf(offX, at.y - this.fromY - this.dirY * along) - this.weapon.hitRadiusTiles;
  }

  /** Whether the present stretch hits an avatar that stands at `at`. Nothing reaches through a wall. */
  touches(at: Point, slackTiles = 0): boolean {
    if (this.gapTiles(at) > slackTiles) return false;
    if (!this.consumable) return this.game.walls.inSight(this.attack, at);
    const shortOf = this.along(at) - WALL_GAP_TILES;
    return this.game.walls.inSight({ x: this.fromX + this.dirX * shortOf, y: this.fromY + this.dirY * shortOf }, at);
  }

  /** How far along the present stretch it comes nearest to `at`. */
  private along(at: Point): number {
    const length = lengthOf(this.x - this.fromX, this.y - this.fromY);
    return Math.min(length, Math.max(0, (at.x - this.fromX) * this.dirX + (at.y - this.fromY) * this.dirY));
  }

  private fly(tiles: number): void {
    const free = this.game.walls.shotRange(this.x, this.y, this.dirX, this.dirY, tiles);
    this.fromX = this.x;
    this.fromY = this.y;
    this.x += this.dirX * free;
    this.y += this.dirY * free;
    this.leftTiles = free < tiles ? 0 : this.leftTiles - tiles;
  }
}
