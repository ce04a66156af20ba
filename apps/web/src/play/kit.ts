/** What the player's avatar can do right now, by the same rules that will judge it. */
import type { ClientCore, SceneSelf } from "@nearfield/client-core";
import { type Game, mayAct, type Weapon } from "@nearfield/rules";
import type { AbilitySkin, Skin } from "../skins/skin.ts";

export interface AbilitySlot {
  readonly skin: AbilitySkin;
  readonly ready: boolean;
  readonly stock: { readonly count: number; readonly limit: number } | undefined;
}

export interface Kit {
  readonly weapon: Weapon | undefined;
  readonly armed: boolean;
  readonly abilities: readonly AbilitySlot[];
}

export const NO_KIT: Kit = { weapon: undefined, armed: false, abilities: [] };

export function kitOf(game: Game, skin: Skin, { player }: ClientCore, shown: SceneSelf | undefined): Kit {
  if (!player.self || !shown) return NO_KIT;
  const { profile } = player.self;
  const vitals = player.pickups.awarded(player.self.vitals, true);
  const weapon = game.rules.classes[profile.classIndex]?.weapon;
  return {
    weapon,
    armed: weapon?.mayUse(player.self.vitals.state) ?? false,
    abilities: game.rules.abilities.map(({ name }, index) => {
      const own = skin.ability(name);
      return { skin: own, ready: mayAct(game, index, vitals, profile), stock: own.stock?.(shown) };
    }),
  };
}
