/**
 * A game as the cores see it. They carry an avatar's state without reading it, and ask these functions what it allows
 * and what becomes of it. `defineGame` makes them from a game's own, typed ones.
 */
import type { GameMap, Point } from "@nearfield/world";

/** Whole numbers, one for each field that the game declares. */
export type State = readonly number[];
export const STATE_LIMIT = 16;
/** Of the names of a game, and of its classes, weapons, abilities and kinds of item. */
export const RULE_NAME_LIMIT = 32;

export interface Wound<S = State> {
  readonly state: S;
  /** For viewers to show. */
  readonly damage: number;
  readonly fatal: boolean;
}

/** How an attack flies. */
export interface Ballistics {
  /** Also its cell in the authority table. */
  readonly name: string;
  readonly cooldownMs: number;
  /**
   * How far a blow's centre reaches, or a projectile flies. Less than half a view's height, so victims see who shoots.
   */
  readonly rangeTiles: number;
  /** Zero for a blow, which lands at once on everyone at its place. A projectile hits only the first in its way. */
  readonly speedTilesPerS: number;
  /** An avatar is hit when its centre comes this near the blow's place or the projectile. */
  readonly hitRadiusTiles: number;
  /** It locks on to one enemy, follows that one, and can hit no other. */
  readonly homing: boolean;
}

export interface Weapon extends Ballistics {
  /** For the attacker, at each hit. */
  readonly points: number;
  mayUse(state: State): boolean;
  hit(victim: State): Wound;
  /** What a hit does to the attacker. */
  readonly reward: ((attacker: State) => State) | undefined;
}

export interface AvatarClass {
  readonly name: string;
  readonly weapon: Weapon | undefined;
}

/** What a player does to its own avatar. */
export interface Ability {
  readonly name: string;
  mayUse(state: State, classIndex: number): boolean;
  apply(state: State, classIndex: number): State;
}

export interface ItemKind {
  places(map: GameMap): readonly Point[];
  readonly reachTiles: number;
  /** A rival this near makes it a contest. An enemy this near keeps a held item from being taken. */
  readonly guardTiles: number;
  /** Without it the item is held: it stays where it is, and belongs to the team that took it last. */
  readonly returnMs: number | undefined;
  /** For the player who takes it. */
  readonly points: number;
  wants(state: State): boolean;
  readonly award: ((state: State) => State) | undefined;
}

export interface Spawning {
  places(map: GameMap): readonly Point[];
  /** Whether each team has the place of its number. Otherwise avatars take the places in turn. */
  readonly byTeam: boolean;
  /** Avatars appear this near a place, and can be walked through there, so that nobody can shut them in. */
  readonly radiusTiles: number;
  readonly shieldMs: number;
  readonly respawnMs: number;
}

export interface TeamScoring {
  readonly perKill: number;
  readonly perDeath: number;
  /** For each held item, every `holdMs`. */
  readonly perHold: number;
  readonly holdMs: number;
}

export interface Rules {
  readonly classes: readonly AvatarClass[];
  readonly abilities: readonly Ability[];
  /** By name. */
  readonly items: Readonly<Record<string, ItemKind>>;
  readonly spawning: Spawning;
  readonly killPoints: number;
  /** Without it there are no teams, and an attack threatens everyone. */
  readonly teamScoring: TeamScoring | undefined;
  /** At a spawn. `last` is what the avatar died with, unless a new round begins. */
  spawnState(avatar: number, classIndex: number, last: State | undefined): State;
  /** What a player's next avatar takes over from one that it gave up. Without it, leaving costs nothing. */
  readonly inherit: ((state: State, classIndex: number, left: State, leftClassIndex: number) => State) | undefined;
  /** Of how its functions behave, for a world and a proxy to compare. */
  readonly fingerprint?: number;
  /** By the game's own names. */
  describe(state: State): Readonly<Record<string, unknown>>;
}

export interface RulesSource {
  readonly name: string;
  /** Throws an `InputError` for numbers that the game does not have. */
  rulesFor(tuning: Readonly<Record<string, unknown>>): Rules;
}
