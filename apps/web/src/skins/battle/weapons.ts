/** Weapons and what they throw. All point east and are turned when drawn, but for the staff, which stays upright. */
import type { WeaponName } from "@nearfield/games/battle";
import { fill, glow, inked, inkedLine, line, oval, type Picture } from "../../art/brush.ts";
import { teamLook } from "../../art/teams.ts";

const WOOD = "#b47a3e";
const HAND = "#ffd6ae";

const SWORD: Picture = {
  key: "sword",
  box: [-7, -8, 35, 16],
  paint(pen) {
    inked(pen, "M4-2.8H21L26 0L21 2.8H4z", "#f4f8ff", 2.4);
    fill(pen, "M4 0H26L21 2.8H4z", "#aab6cc");
    inkedLine(pen, "M4-5V5M-4 0H3", "#ffd04a", 2);
    inked(pen, oval(-0.5, 0, 2.8), HAND, 2);
  },
};

const BOW: Picture = {
  key: "bow",
  box: [-8, -16, 18, 32],
  paint(pen) {
    line(pen, "M-4-12V12", "#fff", 1);
    inkedLine(pen, "M-5-13Q13 0-5 13", WOOD, 2.4);
    inked(pen, oval(4, 0, 2.8), HAND, 2);
  },
};

export function weapon(name: WeaponName, team: number): Picture {
  if (name === "sword") return SWORD;
  if (name === "arrow") return BOW;
  return {
    key: `staff${team}`,
    box: [-10, -28, 20, 42],
    paint(pen) {
      inkedLine(pen, "M0 11V-14", WOOD, 2.2);
      glow(pen, 0, -18, 10, teamLook(team).light);
      inked(pen, oval(0, -18, 4), teamLook(team).light, 2.2);
      fill(pen, oval(-0.8, -19, 1.8), "#fff");
      inked(pen, oval(0, 0, 2.8), HAND, 2);
    },
  };
}

export function arrow(team: number): Picture {
  return {
    key: `arrow${team}`,
    box: [-44, -7, 60, 14],
    paint(pen) {
      const trail = pen.createLinearGradient(-44, 0, -8, 0);
      trail.addColorStop(0, "#ffffff00");
      trail.addColorStop(1, "#ffffffc0");
      fill(pen, "M-44 0L-10-3V3z", trail);
      inkedLine(pen, "M-12 0H8", "#f0d09a", 1.6);
      inked(pen, "M6-3.6L14 0L6 3.6z", "#fff", 2);
      inked(pen, "M-16-4H-10L-6 0L-10 4H-16L-13 0z", teamLook(team).colour, 1.8);
    },
  };
}

export function bolt(team: number): Picture {
  return {
    key: `bolt${team}`,
    box: [-36, -17, 54, 34],
    paint(pen) {
      const { colour, light } = teamLook(team);
      const tail = pen.createLinearGradient(-36, 0, 0, 0);
      tail.addColorStop(0, `${colour}00`);
      tail.addColorStop(1, colour);
      glow(pen, 0, 0, 17, light);
      fill(pen, "M0-7.5Q-14-8-26-5L-18-2.5L-36 0L-18 2.5L-26 5Q-14 8 0 7.5z", tail);
      fill(pen, oval(0, 0, 7.5), colour);
      fill(pen, oval(0.6, 0, 5.6), light);
      fill(pen, oval(1.2, 0, 3.8), "#fff");
    },
  };
}
