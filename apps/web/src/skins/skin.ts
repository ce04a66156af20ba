import type { SceneAvatar, SceneSelf } from "@nearfield/client-core";
import type { Picture } from "../art/brush.ts";
import type { Pose } from "../art/walker.ts";
import type { Stage } from "../render/stage.ts";
import type { Cue } from "../sound/cues.ts";

export interface Appearance {
  /** Any CSS colour. */
  readonly color?: string | undefined;
  readonly label?: string | undefined;
  /** From 0 to 1. */
  readonly bar?: number | undefined;
}

/** What tells one avatar's figure from another's. */
export interface Outfit extends Pick<SceneAvatar, "className" | "team">, Pick<Appearance, "color"> {}

/** The bar in the player's own panel. */
export interface Gauge {
  readonly name: string;
  readonly value: number;
  readonly max: number;
  readonly text: string;
  readonly alarming?: boolean;
}

export interface ClassCard {
  readonly blurb: string;
  /** Each as a share of the best class's. */
  readonly stats: readonly (readonly [name: string, share: number])[];
}

export interface WeaponSkin {
  /** SVG path data in a box of 24. */
  readonly icon: string;
  readonly cue: Cue;
  /** Points east. */
  projectile(team: number): Picture;
}

export interface AbilitySkin {
  readonly title: string;
  /** A word for the hint. */
  readonly verb: string;
  /** Left out, its button has the word. */
  readonly picture?: Picture;
  readonly cue: Cue;
  stock?(self: SceneSelf): { readonly count: number; readonly limit: number };
  /** Why it cannot be used now. */
  refusal(self: SceneSelf): string;
}

/**
 * All that the page shows of one game. What follows from the rules is not here: teams and their bases, the flag of an
 * item that is held, and which controls there are.
 */
export interface Skin {
  /** Under the lobby's title. */
  readonly tagline: string;
  readonly hint: string;
  appearance(avatar: SceneAvatar): Appearance;
  figure(outfit: Outfit, pose: Pose): Picture;
  portrait(outfit: Outfit): Picture;
  /** What the avatar carries. `progress` runs from 0 to 1 through an attack. */
  drawHeld?(stage: Stage, avatar: SceneAvatar, facing: number, progress: number | undefined): void;
  card?(className: string): ClassCard | undefined;
  gauge(avatar: SceneAvatar): Gauge | undefined;
  /** Of a kind that is taken away. */
  item(kind: string): Picture;
  weapon(name: string): WeaponSkin;
  ability(name: string): AbilitySkin;
}
