import { CLASSES, type ClassName } from "./classes.ts";
import type { Game } from "./game.ts";
import { isAlive } from "./motion.ts";

export const RESPAWN_MS = 4000;
/** An avatar whose player leaves near an enemy stays until it has not been hit for this long. */
export const LINGER_MS = 3000;
export const SHIELD_MS = 2000;
export const POTION_LIMIT = 3;
export const POTION_HEALTH = 50;

/** What stays the same for as long as an avatar exists. */
export interface Profile {
  readonly name: string;
  readonly team: number;
  readonly className: ClassName;
  readonly bot: boolean;
  /** Shared by players who came by one invite link; zero for none. */
  readonly party: number;
}

export interface Vitals {
  readonly life: number;
  /** When `life` last changed. */
  readonly sinceTick: number;
  /** Of the dead: what it comes back with, or zero for all. */
  readonly health: number;
  /** Below zero where one is drunk that its owner has yet to count. */
  readonly potions: number;
  /** The date of its last potion in this life, by which those who showed it early know that it is counted. */
  readonly drankTick: number;
  /** Its player has no connection, so the server gives the verdicts that its client would. */
  readonly away: boolean;
}

export function canDrink(vitals: Vitals, className: ClassName): boolean {
  return isAlive(vitals.life) && vitals.health < CLASSES[className].health;
}

export function afterDrink(vitals: Vitals, className: ClassName, tick: number): Vitals {
  const health = Math.min(CLASSES[className].health, vitals.health + POTION_HEALTH);
  return { ...vitals, health, potions: vitals.potions - 1, drankTick: Math.max(vitals.drankTick, tick) };
}

export function afterDeath(vitals: Vitals, tick: number): Vitals {
  return { ...vitals, life: vitals.life + 1, sinceTick: tick, health: 0, drankTick: 0 };
}

export function isShielded(game: Game, vitals: Vitals, tick: number): boolean {
  return game.settings.rules === "battle" && isAlive(vitals.life) && tick < vitals.sinceTick + game.ticks(SHIELD_MS);
}

export function canBeHurt(game: Game, vitals: Vitals, tick: number): boolean {
  return isAlive(vitals.life) && !isShielded(game, vitals, tick);
}
