import type { GameView } from "@nearfield/game";
import type { Game } from "@nearfield/rules";
import { teamLook } from "../../art/teams.ts";
import { STANDING } from "../../art/walker.ts";
import type { Skin } from "../skin.ts";
import { pawn, pellet, token } from "./shapes.ts";

const ITEM_COLOURS = ["#ffd04a", "#7dffd9", "#ff8fc7", "#b5f03c", "#bba4ff", "#ffa726", "#3fe0f0", "#e4f4ff"];
const CROSSHAIR = "M5 12a7 7 0 1 0 14 0a7 7 0 1 0-14 0M12 2v6M12 16v6M2 12h6M16 12h6";

/** A name from the rules, as the start of a sentence. */
export function titleOf(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1);
}

/** Shows any game, from its rules and its `view` alone. */
export function plainSkin({ rules, weapons, source }: Game, view: GameView<unknown> = {}): Skin {
  const kinds = Object.keys(rules.items);
  const initialOf = (name: string): string => titleOf(name).charAt(0);
  const appearance: Skin["appearance"] = (avatar) => {
    const { color, label, bar } = view.avatar?.(avatar) ?? {};
    return { color, label, bar: bar === undefined ? undefined : Math.min(1, Math.max(0, bar || 0)) };
  };
  const figure: Skin["figure"] = ({ className, team, color }, pose) =>
    pawn(color ?? teamLook(team).colour, rules.classes.length > 1 ? initialOf(className) : "", pose);
  return {
    tagline: view.hint ?? titleOf(source.name),
    hint: view.hint ?? "Score as many points as you can.",
    appearance,
    figure,
    portrait: (outfit) => ({ ...figure(outfit, STANDING), box: [-24, -33, 48, 50] }),
    gauge(avatar) {
      const { bar } = appearance(avatar);
      return bar === undefined ? undefined : { name: "Bar", value: bar, max: 1, text: `${Math.round(bar * 100)}%` };
    },
    item: (kind) => token(ITEM_COLOURS[kinds.indexOf(kind) % ITEM_COLOURS.length] as string, initialOf(kind)),
    weapon: (name) => ({
      icon: CROSSHAIR,
      cue: weapons.some((weapon) => weapon.name === name && weapon.speedTilesPerS > 0) ? "arrow" : "sword",
      projectile: pellet,
    }),
    ability: (name) => ({
      title: titleOf(name),
      verb: titleOf(name),
      cue: "spawn",
      refusal: () => `You cannot use ${name} now`,
    }),
  };
}
