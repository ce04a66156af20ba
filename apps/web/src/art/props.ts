/** What stands on the map: flags, potions, treasure and bases. */
import { fill, glow, groundShadow, inked, inkedLine, line, oval, type Picture, slab, TAU } from "./brush.ts";
import { paintEmblem, teamLook } from "./teams.ts";

export const FLAG_FRAMES = 8;

export function flag(team: number | undefined, frame: number): Picture {
  return {
    key: `flag${team}:${frame}`,
    box: [-18, -95, 80, 113],
    paint(pen) {
      pen.scale(1.25, 1.25);
      const look = teamLook(team);
      const wave = (x: number): number => Math.sin(x / 7 - (frame / FLAG_FRAMES) * TAU) * (x / 11);
      const xs = Array.from({ length: 12 }, (_, step) => step * 4);
      const top = xs.map((x) => `${x} ${-66 + wave(x)}`);
      const bottom = xs.map((x) => `${x} ${-38 + wave(x)}`).reverse();
      const cloth = new Path2D(`M${top.join("L")}L36 ${-52 + wave(36)}L${bottom.join("L")}z`);
      groundShadow(pen, 6, 13);
      inked(pen, cloth, look.colour);
      pen.save();
      pen.clip(cloth);
      for (const x of xs) if (wave(x + 4) < wave(x)) fill(pen, slab(x, -76, 4, 50, 0), `${look.dark}48`);
      pen.restore();
      if (team !== undefined) paintEmblem(pen, team, { x: 18, y: -52 + wave(18), radius: 8 }, "#fff", look.dark);
      inked(pen, "M-9 6L-6-3H6L9 6Q0 10-9 6z", "#aeb5c2");
      inkedLine(pen, "M0-2V-68", "#e6c48c", 2.8);
      inked(pen, oval(0, -70, 3.6), "#ffd04a");
    },
  };
}

export const POTION: Picture = {
  key: "potion",
  box: [-18, -22, 36, 38],
  paint(pen) {
    glow(pen, 0, -3, 18, "#ffc2dc");
    inked(pen, slab(-3, -19, 6, 6, 1.5), "#b47a3e", 2.2);
    inked(pen, "M-3.5-14H3.5V-9.5A9 9 0 1 1-3.5-9.5z", "#eaf6ff");
    fill(pen, "M-7.3-4Q0-6 7.3-4A7.8 7.8 0 1 1-7.3-4z", "#f0326e");
    line(pen, "M0-1.8V3.8M-2.8 1H2.8", "#fff", 1.9);
  },
};

export const TREASURE: Picture = {
  key: "treasure",
  box: [-20, -22, 40, 40],
  paint(pen) {
    glow(pen, 0, -2, 20, "#fff2a8");
    inked(pen, "M-11 8V-5Q-11-12-5-12H5Q11-12 11-5V8z", "#a5622c");
    fill(pen, slab(-11, -2, 22, 10, 0), "#80481f");
    line(pen, "M-7-10.4V7M7-10.4V7M-10-2.5H10", "#ffd04a", 2.4);
    inked(pen, slab(-2.4, -4.5, 4.8, 6, 1.4), "#fff0a0", 1.8);
  },
};

/** The team's crest, on the paving of its base. */
export function crest(team: number): Picture {
  return {
    key: `crest${team}`,
    box: [-84, -84, 168, 168],
    paint(pen) {
      const look = teamLook(team);
      line(pen, oval(0, 0, 78), look.dark, 9);
      line(pen, oval(0, 0, 78), look.colour, 5);
      fill(pen, oval(0, 0, 74), `${look.colour}38`);
      fill(pen, oval(0, 0, 40), `${look.dark}90`);
      paintEmblem(pen, team, { x: 0, y: 0, radius: 25 }, `${look.light}c0`);
    },
  };
}
