/** Rokkatan's game (§2): teams of three classes take and hold flags. */

import { defineGame, type GameModule, type GameRules, int, type WeaponRules } from "@nearfield/game";
import { fighter } from "./fighter.ts";
import {
  BASE_RADIUS_TILES,
  type BattleState,
  type BattleTuning,
  battleTuning,
  type ClassName,
  WEAPON_NAMES,
} from "./numbers.ts";

function weaponOf(className: ClassName, tuning: BattleTuning): WeaponRules<BattleState> {
  const { health: _health, damage, ...ballistics } = tuning[className];
  return {
    name: WEAPON_NAMES[className],
    ...ballistics,
    homing: className === "mage",
    hit: ({ health, potions }) => ({
      state: { health: Math.max(0, health - damage), potions },
      damage: Math.min(health, damage),
      fatal: damage >= health,
    }),
  };
}

export const battle: GameModule<BattleState> = defineGame({
  name: "battle",
  tuning: battleTuning,
  state: { health: int, potions: int },
  bot: fighter,
  rules: (tuning): GameRules<BattleState, ClassName> => ({
    classes: {
      warrior: { weapon: weaponOf("warrior", tuning) },
      archer: { weapon: weaponOf("archer", tuning) },
      mage: { weapon: weaponOf("mage", tuning) },
    },
    spawn: ({ className, last }) => ({ health: last?.health || tuning[className].health, potions: last?.potions ?? 0 }),
    // The worse wounds count. Another class is wounded by the same share.
    inherit(next, left) {
      const [full, leftFull] = [tuning[next.className].health, tuning[left.className].health];
      const health = Math.max(1, Math.floor(((left.state.health || leftFull) * full) / leftFull));
      return { ...next.state, health: Math.min(next.state.health, health) };
    },
    abilities: {
      drink: {
        mayUse: ({ health, potions }, className) => potions > 0 && health < tuning[className].health,
        apply: ({ health, potions }, className) => ({
          health: Math.min(tuning[className].health, health + tuning.potionHealth),
          potions: potions - 1,
        }),
      },
    },
    items: {
      flag: { places: (map) => map.flags, reachTiles: 1.4, guardTiles: 3, points: tuning.flagPoints },
      potion: {
        places: (map) => map.potions,
        reachTiles: 0.8,
        returnMs: tuning.potionReturnMs,
        wants: ({ potions }) => potions < tuning.potionLimit,
        award: (state) => ({ ...state, potions: state.potions + 1 }),
      },
    },
    spawning: {
      places: (map) => map.bases,
      byTeam: true,
      radiusTiles: BASE_RADIUS_TILES,
      shieldMs: tuning.shieldMs,
      respawnMs: tuning.respawnMs,
    },
    killPoints: tuning.killPoints,
    teamScoring: { perDeath: -1, perHold: 1, holdMs: tuning.flagPeriodMs },
  }),
});
