/** The battle's numbers. A host changes any of them with the setting `tuning`. */
import { z } from "@nearfield/game";

export const CLASS_NAMES = ["warrior", "archer", "mage"] as const;
export type ClassName = (typeof CLASS_NAMES)[number];
export const WEAPON_NAMES = { warrior: "sword", archer: "arrow", mage: "bolt" } as const;
export type WeaponName = (typeof WEAPON_NAMES)[ClassName];

export interface BattleState {
  /** Of the dead: what it comes back with, or zero for all. */
  readonly health: number;
  /** Below zero where one is drunk that its server has yet to count. */
  readonly potions: number;
}

const whole = (usual: number) => z.int().min(1).max(1_000_000).default(usual);
const number = (usual: number) => z.number().default(usual);

function stats(
  health: number,
  damage: number,
  cooldownMs: number,
  rangeTiles: number,
  speedTilesPerS: number,
  hitRadiusTiles: number,
) {
  return z
    .strictObject({
      health: whole(health),
      damage: whole(damage),
      cooldownMs: number(cooldownMs),
      rangeTiles: number(rangeTiles),
      speedTilesPerS: number(speedTilesPerS),
      hitRadiusTiles: number(hitRadiusTiles),
    })
    .prefault({});
}

export const battleTuning = z.strictObject({
  warrior: stats(170, 38, 600, 1.2, 0, 1.1),
  archer: stats(100, 28, 800, 11, 14, 0.5),
  mage: stats(80, 22, 1200, 10, 7, 0.5),
  potionHealth: whole(50),
  potionLimit: whole(3),
  potionReturnMs: number(20_000),
  shieldMs: number(2000),
  respawnMs: number(4000),
  killPoints: number(10),
  flagPoints: number(25),
  /** How often each held flag scores for its team. */
  flagPeriodMs: number(2000),
});

export type BattleTuning = z.infer<typeof battleTuning>;

export const USUAL_TUNING: BattleTuning = battleTuning.parse({});

export const BASE_RADIUS_TILES = 3;

const tunings = new WeakMap<object, BattleTuning>();

/** The numbers that a world plays by. In another game they are the usual ones. */
export function tuningOf({
  settings,
}: {
  readonly settings: { readonly rules: string; readonly tuning?: unknown };
}): BattleTuning {
  const tuning = tunings.get(settings) ?? battleTuning.parse((settings.rules === "battle" && settings.tuning) || {});
  tunings.set(settings, tuning);
  return tuning;
}
