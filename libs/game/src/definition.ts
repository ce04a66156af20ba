/**
 * What a game says of itself. Every function here must be pure: clients, proxies and servers each call it, at different
 * times, and must get the same result.
 */

import type { Behaviour } from "@nearfield/bots";
import type { SceneAvatar } from "@nearfield/client-core";
import type { Ballistics, ItemKind, Spawning, TeamScoring, Wound } from "@nearfield/rules";
import type { z } from "zod";
import type { Fields } from "./fields.ts";

/** An attack toward a place. The engine flies it, dates it, finds whom it meets, and has that judged. */
export interface WeaponRules<State> extends Omit<Ballistics, "speedTilesPerS" | "homing"> {
  /** Left out, it is a blow, which lands at once on everyone at its place. */
  readonly speedTilesPerS?: number;
  readonly homing?: boolean;
  /** For the attacker, at each hit. */
  readonly points?: number;
  mayUse?(attacker: State): boolean;
  hit(victim: State): Pick<Wound<State>, "state"> & Partial<Wound<State>>;
  /** What a hit does to the attacker. It shows once the server has applied the hit. */
  reward?(attacker: State): State;
}

/** What a player does to its own avatar. */
export interface AbilityRules<State, Class> {
  mayUse(state: State, className: Class): boolean;
  apply(state: State, className: Class): State;
}

/** What players take by walking up to it. The engine lends it, and settles contests for it. */
export interface ItemRules<State> extends Pick<ItemKind, "places" | "reachTiles"> {
  /** How long it is away once taken. Left out, it is held: it stays, and belongs to the team that took it last. */
  readonly returnMs?: number;
  /** An enemy this near a held item keeps it from being taken. */
  readonly guardTiles?: number;
  readonly points?: number;
  wants?(state: State): boolean;
  award?(state: State): State;
}

export interface Newcomer<State, Class> {
  /** Avatars count from 1, in the order that they joined. */
  readonly avatar: number;
  readonly className: Class;
  /** What it died with, unless a new round begins. */
  readonly last: State | undefined;
}

export interface GameRules<State, Class extends string> {
  /** What a player can be. The first is the default. */
  readonly classes: Readonly<Record<Class, { readonly weapon?: WeaponRules<State> }>>;
  spawn(newcomer: Newcomer<State, Class>): State;
  readonly abilities?: Readonly<Record<string, AbilityRules<State, Class>>>;
  readonly items?: Readonly<Record<string, ItemRules<State>>>;
  readonly spawning?: Partial<Spawning>;
  readonly killPoints?: number;
  /** With it players are dealt into teams. Without it everyone plays alone. */
  readonly teamScoring?: Partial<TeamScoring>;
  /** What a player's next avatar takes over from one that it gave up, so that leaving is no cure. */
  inherit?(next: { state: State; className: Class }, left: { state: State; className: Class }): State;
}

/** How the page shows a game that brings no art of its own. */
export interface GameView<State> {
  /** One line that tells a newcomer what to do. */
  readonly hint?: string;
  /** A CSS colour, a word under the name, and a bar from 0 to 1. */
  avatar?(avatar: SceneAvatar<State>): { readonly color?: string; readonly label?: string; readonly bar?: number };
}

export interface GameDefinition<State, Class extends string, Tuning> {
  readonly name: string;
  /** Its numbers, each with a default. A host changes them with `tuning`, and they travel to proxies and pages. */
  readonly tuning?: z.ZodType<Tuning>;
  /** What an avatar has besides its motion. */
  readonly state: Fields<State>;
  rules(tuning: Tuning): GameRules<NoInfer<State>, Class>;
  /** Left out, bots wander. */
  readonly bot?: Behaviour<NoInfer<State>>;
  readonly view?: GameView<NoInfer<State>>;
}
