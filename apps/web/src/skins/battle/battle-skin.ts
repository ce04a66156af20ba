import type { SceneAvatar, SceneSelf } from "@nearfield/client-core";
import { type BattleState, CLASS_NAMES, type ClassName, tuningOf } from "@nearfield/games/battle";
import type { Game } from "@nearfield/rules";
import type { AbilitySkin, Skin, WeaponSkin } from "../skin.ts";
import { figure } from "./figures.ts";
import { portrait } from "./portrait.ts";
import { POTION } from "./potion.ts";
import { arrow, bolt } from "./weapons.ts";
import { wield } from "./wield.ts";

const BLURBS: Record<ClassName, string> = {
  warrior: "Tough, and deadly up close",
  archer: "Fast arrows from far away",
  mage: "Bolts that chase their target",
};

const STATS = [
  ["Health", "health"],
  ["Damage", "damage"],
  ["Range", "rangeTiles"],
] as const;

const WEAPONS = new Map<string, WeaponSkin>([
  // A sword flies only where a host has given it a speed.
  ["sword", { icon: "M20 4v4L10 18l-4-4L16 4zM4 12l8 8M7 17l-3 3", cue: "sword", projectile: arrow }],
  ["arrow", { icon: "M4 20L20 4M13 4h7v7M4 15h5v5", cue: "arrow", projectile: arrow }],
  ["bolt", { icon: "M13 3L5 14h6l-1 7 9-12h-6z", cue: "bolt", projectile: bolt }],
]);

const potionsOf = (self: SceneSelf): number => Math.max(0, (self as SceneSelf<BattleState>).potions);
const healthOf = (avatar: SceneAvatar): number => (avatar.alive ? (avatar as SceneAvatar<BattleState>).health : 0);

export function battleSkin(plain: Skin, game: Game): Skin {
  const tuning = tuningOf(game);
  const fullHealthOf = ({ className }: SceneAvatar): number => tuning[className as ClassName].health;
  const drink: AbilitySkin = {
    title: "Drink a potion",
    verb: "Drink",
    picture: POTION,
    cue: "drink",
    stock: (self) => ({ count: potionsOf(self), limit: tuning.potionLimit }),
    refusal: (self) => (potionsOf(self) === 0 ? "You carry no potion" : "You are not hurt"),
  };
  return {
    tagline: "Take the flags. Hold the field.",
    hint: "Clear a flag's ring of enemies, then touch it.",
    appearance: (avatar) => ({ bar: healthOf(avatar) / fullHealthOf(avatar) }),
    figure: ({ className, team }, pose) => figure(className as ClassName, team, pose),
    portrait: ({ className, team }) => portrait(className as ClassName, team),
    drawHeld: wield,
    card: (className) => ({
      blurb: BLURBS[className as ClassName],
      stats: STATS.map(([name, stat]) => [
        name,
        tuning[className as ClassName][stat] / Math.max(...CLASS_NAMES.map((other) => tuning[other][stat])),
      ]),
    }),
    gauge(avatar) {
      const [value, max] = [healthOf(avatar), fullHealthOf(avatar)];
      return { name: "Health", value, max, text: `${value} / ${max}`, alarming: value < 0.35 * max };
    },
    item: (kind) => (kind === "potion" ? POTION : plain.item(kind)),
    weapon: (name) => WEAPONS.get(name) ?? plain.weapon(name),
    ability: (name) => (name === "drink" ? drink : plain.ability(name)),
  };
}
