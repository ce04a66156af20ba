export const CLASS_NAMES = ["warrior", "archer", "mage"] as const;
export type ClassName = (typeof CLASS_NAMES)[number];
export type WeaponName = "sword" | "arrow" | "bolt";

export interface ClassStats {
  readonly health: number;
  readonly weapon: WeaponName;
  readonly damage: number;
  readonly cooldownMs: number;
  /** How far the sword's centre reaches, or a projectile flies. Less than half a view's height, so victims see who shoots. */
  readonly rangeTiles: number;
  /** Zero for the sword, which lands at once. */
  readonly speedTilesPerS: number;
  /** An avatar is hit when its centre comes this near the sword's place or the projectile. */
  readonly hitRadiusTiles: number;
}

export const CLASSES: Readonly<Record<ClassName, ClassStats>> = {
  warrior: {
    health: 170,
    weapon: "sword",
    damage: 38,
    cooldownMs: 600,
    rangeTiles: 1.2,
    speedTilesPerS: 0,
    hitRadiusTiles: 1.1,
  },
  archer: {
    health: 100,
    weapon: "arrow",
    damage: 28,
    cooldownMs: 800,
    rangeTiles: 11,
    speedTilesPerS: 14,
    hitRadiusTiles: 0.5,
  },
  mage: {
    health: 80,
    weapon: "bolt",
    damage: 22,
    cooldownMs: 1200,
    rangeTiles: 10,
    speedTilesPerS: 7,
    hitRadiusTiles: 0.5,
  },
};
