import { type ClassName, WEAPON_NAMES } from "@nearfield/games/battle";
import type { Picture } from "../../art/brush.ts";
import { STANDING } from "../../art/walker.ts";
import { figure } from "./figures.ts";
import { weapon } from "./weapons.ts";

/** A class standing with its weapon, for menus. */
export function portrait(className: ClassName, team: number): Picture {
  return {
    key: `portrait${className}${team}`,
    box: [-26, -42, 56, 58],
    paint(pen) {
      figure(className, team, STANDING).paint(pen);
      pen.translate(14, -2);
      if (className === "warrior") pen.rotate(-1.2);
      weapon(WEAPON_NAMES[className], team).paint(pen);
    },
  };
}
