/** Art for things of which only a name and a colour are known. */
import { FONT, fill, glow, INK, inked, line, oval, type Pen, type Picture, slab } from "../../art/brush.ts";
import { teamLook } from "../../art/teams.ts";
import { type Pose, walker } from "../../art/walker.ts";

function stamp(pen: Pen, letter: string, y: number, size: number, colour: string): void {
  pen.font = `700 ${size}px ${FONT}`;
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  pen.fillStyle = colour;
  pen.fillText(letter, 0, y);
}

/** `colour` is any CSS colour, so shades are laid over it. */
export function pawn(colour: string, letter: string, pose: Pose): Picture {
  return walker(`pawn${colour}:${letter}`, pose, (pen) => {
    inked(pen, slab(-12, -27, 24, 33, 12), colour);
    fill(pen, "M-12-6V-15A12 12 0 0 1-3-26.6Q-10-12-3 5.6A12 12 0 0 1-12-6z", "#00000030");
    line(pen, "M2-23.5Q6-22.6 8-19.6", "#ffffffb0", 1.6);
    if (pose.away) return;
    for (const x of [-1, 6.4]) {
      inked(pen, oval(x, -14.5, 3, 3.6), "#fff", 1.4);
      fill(pen, oval(x + 0.9, -14.2, 1.4, 1.9), INK);
    }
    if (pose.left) pen.scale(-1, 1);
    stamp(pen, letter, -2.5, 11, INK);
  });
}

/** `colour` is `#rrggbb`. */
export function token(colour: string, letter: string): Picture {
  return {
    key: `token${colour}${letter}`,
    box: [-20, -23, 40, 40],
    paint(pen) {
      glow(pen, 0, -3, 20, colour);
      inked(pen, oval(0, -3, 10.5), colour);
      line(pen, oval(0, -3, 8.2), "#ffffffa0", 1.2);
      stamp(pen, letter, -2.2, 12, INK);
    },
  };
}

/** Points east. */
export function pellet(team: number): Picture {
  return {
    key: `pellet${team}`,
    box: [-28, -9, 37, 18],
    paint(pen) {
      fill(pen, "M0-5L-28 0L0 5z", "#ffffff80");
      inked(pen, oval(0, 0, 5.5), teamLook(team).light);
    },
  };
}
