/** What stands on the map: flags, bases and graves. */
import { fill, groundShadow, inked, inkedLine, line, oval, type Picture, slab, TAU } from "./brush.ts";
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

export function gravestone(team: number): Picture {
  return {
    key: `grave${team}`,
    box: [-14, -17, 28, 32],
    paint(pen) {
      groundShadow(pen, 8, 13);
      inked(pen, "M-8 8V-6A8 8 0 0 1 8-6V8z", "#aeb5c2");
      fill(pen, "M-8 8V-6A8 8 0 0 1-3-13.4Q-6-6-5 8z", "#8a92a3");
      paintEmblem(pen, team, { x: 1, y: -3, radius: 4.4 }, teamLook(team).dark);
    },
  };
}
