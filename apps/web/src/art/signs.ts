/** What is drawn about the world rather than in it: labels, health bars, rings, pointers and sparks. */
import { blankCanvas, FONT, fill, INK, inked, line, oval, type Pen, type Picture, slab, TAU } from "./brush.ts";
import { paintEmblem, teamLook } from "./teams.ts";

export const HEALTH_STEPS = 12;

let ruler: Pen | undefined;

export function label(text: string, colour: string, size = 11): Picture {
  const font = `700 ${size}px ${FONT}`;
  return {
    key: `label${colour}${size}:${text}`,
    box() {
      ruler ??= blankCanvas(1, 1);
      ruler.font = font;
      const width = Math.min(ruler.measureText(text).width, size * 24) + 8;
      return [-width / 2, -size, width, size * 2];
    },
    paint(pen) {
      pen.font = font;
      pen.textAlign = "center";
      pen.textBaseline = "middle";
      pen.strokeStyle = INK;
      pen.lineWidth = 2 + size / 9;
      pen.strokeText(text, 0, 0, size * 24);
      pen.fillStyle = colour;
      pen.fillText(text, 0, 0, size * 24);
    },
  };
}

/** The team's emblem, a health bar unless `steps` is left out and, for a bot, a robot's head. */
export function plate(team: number, steps: number | undefined, bot: boolean): Picture {
  return {
    key: `${bot ? "bot" : "person"}${team}:${steps}`,
    box: [-21, -8, 43, 14],
    paint(pen) {
      const look = teamLook(team);
      if (steps !== undefined) {
        inked(pen, slab(-11, -1.6, 22, 3.2, 1.2), "#3a3f55", 2.2);
        fill(pen, slab(-11, -1.6, (22 * steps) / HEALTH_STEPS, 3.2, 1.2), look.light);
      }
      paintEmblem(pen, team, { x: steps === undefined ? -5 : -15, y: 0, radius: 4 }, look.colour, INK);
      if (!bot) return;
      if (steps === undefined) pen.translate(-12, 0);
      line(pen, "M16.5-3V-6", INK, 1.6);
      inked(pen, slab(13, -2.8, 7, 5.6, 1.4), "#c3cad8", 2);
      for (const x of [15, 18]) fill(pen, oval(x, -0.2, 0.95), INK);
    },
  };
}

/** A team's emblem on a dark disc, which stands in for an avatar that is off screen. */
export function badge(team: number): Picture {
  return {
    key: `badge${team}`,
    box: [-14, -14, 28, 28],
    paint(pen) {
      fill(pen, oval(0, 0, 13), INK);
      paintEmblem(pen, team, { x: 0, y: 0, radius: 8 }, teamLook(team).colour, INK);
    },
  };
}

export function ring(colour: string, radius: number, width: number, dashes = 0): Picture {
  const reach = radius + width;
  return {
    key: `ring${colour}${radius}:${width}:${dashes}`,
    box: [-reach, -reach, reach * 2, reach * 2],
    paint(pen) {
      if (dashes > 0) pen.setLineDash([(TAU * radius) / dashes / 2]);
      line(pen, oval(0, 0, radius), colour, width);
    },
  };
}

/** Lies under the feet of the player, a friend or a target. */
export function footRing(colour: string): Picture {
  return {
    key: `foot${colour}`,
    box: [-24, -6, 48, 29],
    paint(pen) {
      fill(pen, oval(0, 8, 20, 11), `${colour}40`);
      line(pen, oval(0, 8, 20, 11), `${INK}80`, 4.6);
      line(pen, oval(0, 8, 20, 11), colour, 2.6);
    },
  };
}

export const SHIELD: Picture = {
  key: "shield",
  box: [-29, -41, 58, 58],
  paint(pen) {
    fill(pen, oval(0, -12, 27), "#c8f0ff40");
    line(pen, oval(0, -12, 27), "#e8faffc0", 1.6);
    line(pen, "M-20-22A22 22 0 0 1-8-33", "#fff", 2.6);
  },
};

/** Points east. */
export function pointer(colour: string): Picture {
  return {
    key: `pointer${colour}`,
    box: [-9, -11, 20, 22],
    paint: (pen) => inked(pen, "M-6-8L8 0L-6 8L-2 0z", colour),
  };
}

export function pin(team: number): Picture {
  return {
    key: `pin${team}`,
    box: [-14, -38, 28, 41],
    paint(pen) {
      inked(pen, "M0 0L-9.5-18A11 11 0 1 1 9.5-18z", "#fff");
      fill(pen, oval(0, -23.5, 8.6), teamLook(team).dark);
      line(pen, "M0-28.5V-23M0-18.6V-18.5", "#fff", 3);
    },
  };
}

export function dot(colour: string, radius: number): Picture {
  return {
    key: `dot${colour}${radius}`,
    box: [-radius, -radius, radius * 2, radius * 2],
    paint: (pen) => fill(pen, oval(0, 0, radius), colour),
  };
}

export function spark(colour: string): Picture {
  return {
    key: `spark${colour}`,
    box: [-8, -8, 16, 16],
    paint: (pen) => fill(pen, "M0-8Q1-1 8 0Q1 1 0 8Q-1 1-8 0Q-1-1 0-8z", colour),
  };
}

export const RIPPLE: Picture = {
  key: "ripple",
  box: [-12, -4, 24, 8],
  paint: (pen) => line(pen, "M-10 0Q-5 4 0-1Q5 4 10 0", "#d9f5ff", 1.7),
};

/** One tile of flat colour, to be stretched. Its origin is its top left corner. */
export function swatch(colour: string): Picture {
  return { key: `swatch${colour}`, box: [0, 0, 32, 32], paint: (pen) => fill(pen, slab(-4, -4, 40, 40, 0), colour) };
}

/** The arc of a blow, round the place where it lands. */
export const SLASH: Picture = {
  key: "slash",
  box: [-22, -34, 48, 68],
  paint(pen) {
    fill(pen, "M-20-32C38-26 38 26-20 32C14 18 14-18-20-32z", "#ffffff70");
    fill(pen, "M-20-32C38-26 38 26-20 32C27 20 27-20-20-32z", "#fff");
  },
};
