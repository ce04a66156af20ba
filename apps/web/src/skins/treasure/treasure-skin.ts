import type { ClassName } from "@nearfield/games/battle";
import { figure } from "../battle/figures.ts";
import { portrait } from "../battle/portrait.ts";
import type { Skin } from "../skin.ts";
import { TREASURE } from "./chest.ts";

/** The hunters are the battle's figures. */
export function treasureSkin(plain: Skin): Skin {
  return {
    ...plain,
    tagline: "Find the treasure before anyone else.",
    hint: "Walk over treasure to score.",
    figure: ({ className, team }, pose) => figure(className as ClassName, team, pose),
    portrait: ({ className, team }) => portrait(className as ClassName, team),
    item: (kind) => (kind === "treasure" ? TREASURE : plain.item(kind)),
  };
}
