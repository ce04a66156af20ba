import type { Game } from "./game.ts";
import { isAlive } from "./motion.ts";
import type { State, Weapon } from "./rules.ts";

/** An avatar whose player leaves near an enemy stays until it has not been hit for this long. */
export const LINGER_MS = 3000;

/** What stays the same for as long as an avatar exists. */
export interface Profile {
  readonly name: string;
  readonly team: number;
  readonly classIndex: number;
  readonly bot: boolean;
  /** Shared by players who came by one invite link; zero for none. */
  readonly party: number;
}

export interface Vitals {
  readonly life: number;
  /** When `life` last changed. */
  readonly sinceTick: number;
  readonly state: State;
  /** The date of its last ability in this life, by which those who showed it early know that it is counted. */
  readonly actedTick: number;
  /** Its player has no connection, so the server gives the verdicts that its client would. */
  readonly away: boolean;
}

type Classed = Pick<Profile, "classIndex">;

/** Stands for the weapon of a class that has none, so that an attack which names such a class is harmless. */
const UNARMED: Weapon = {
  name: "",
  cooldownMs: 1000,
  rangeTiles: 0,
  speedTilesPerS: 0,
  hitRadiusTiles: 0,
  homing: false,
  points: 0,
  mayUse: () => false,
  hit: (state) => ({ state, damage: 0, fatal: false }),
  reward: undefined,
};

export function classNameOf({ rules }: Game, { classIndex }: Classed): string {
  return rules.classes[classIndex]?.name ?? "";
}

export function weaponOf({ rules }: Game, { classIndex }: Classed): Weapon {
  return rules.classes[classIndex]?.weapon ?? UNARMED;
}

/** Whether the avatars of two teams can attack each other. */
export function areEnemies({ rules, weapons }: Game, team: number, other: number): boolean {
  return weapons.length > 0 && (team !== other || !rules.teamScoring);
}

export function mayAct({ rules }: Game, ability: number, { life, state }: Vitals, { classIndex }: Classed): boolean {
  return isAlive(life) && rules.abilities[ability]?.mayUse(state, classIndex) === true;
}

export function afterAct(
  { rules }: Game,
  ability: number,
  vitals: Vitals,
  { classIndex }: Classed,
  tick: number,
): Vitals {
  const state = rules.abilities[ability]?.apply(vitals.state, classIndex) ?? vitals.state;
  return { ...vitals, state, actedTick: Math.max(vitals.actedTick, tick) };
}

/** It dies only if the hit is `fatal`, which is for its judge to say. */
export function afterHit(weapon: Weapon, vitals: Vitals, tick: number, fatal: boolean): Vitals {
  const { state } = weapon.hit(vitals.state);
  return fatal ? { ...vitals, state, life: vitals.life + 1, sinceTick: tick, actedTick: 0 } : { ...vitals, state };
}

export function isShielded(game: Game, vitals: Vitals, tick: number): boolean {
  const { shieldMs } = game.rules.spawning;
  return shieldMs > 0 && isAlive(vitals.life) && tick < vitals.sinceTick + game.ticks(shieldMs);
}

export function canBeHurt(game: Game, vitals: Vitals, tick: number): boolean {
  return isAlive(vitals.life) && !isShielded(game, vitals, tick);
}
