import type { ClassName } from "@nearfield/games/battle";
import { fill, INK, inked, inkedLine, line, oval, type Pen, type Picture } from "../../art/brush.ts";
import { paintEmblem, type TeamLook, teamLook } from "../../art/teams.ts";
import { type Pose, walker } from "../../art/walker.ts";

const SKIN = "#ffd6ae";
const STEEL = "#d3dbe8";
const STEEL_SHADE = "#97a3ba";
const LEATHER = "#7a4e2d";
const BRASS = "#ffd04a";

function eyes(pen: Pen, y: number): void {
  for (const x of [-0.8, 6]) fill(pen, oval(x, y, 1.35, 2), INK);
}

function tunic(pen: Pen, look: TeamLook): void {
  inked(pen, "M-8-8H8L10 4Q0 8-10 4z", look.colour);
  fill(pen, "M-8-8H-4L-5 5.6L-10 4z", look.dark);
  line(pen, "M-8.6 0.6Q0 3 8.6 0.6", LEATHER, 2.4);
}

function warrior(pen: Pen, look: TeamLook, away: boolean, team: number): void {
  tunic(pen, look);
  inked(pen, oval(9, -6, 4, 3.4), STEEL);
  inked(pen, "M3-25C4-38-12-39-17-24C-12-28-9-27-6-23z", look.colour);
  line(pen, "M-1-30Q-5-35-11-30", look.light, 1.6);
  inked(pen, "M-11-15A11 11.5 0 0 1 11-15V-9Q0-3-11-9z", STEEL);
  fill(pen, "M-11-15A11 11.5 0 0 1-3-26Q-8-17-6-6.8L-11-9z", STEEL_SHADE);
  line(pen, "M-9.8-18.5Q0-21 9.8-18.5", look.colour, 3);
  line(pen, "M2-24Q5-23.6 6.5-22", "#fff", 1.5);
  if (!away) {
    fill(pen, "M-4-16H10V-11.5H5V-6.6H1.4V-11.5H-4z", INK);
    for (const x of [0, 6.5]) fill(pen, oval(x, -13.7, 1.3), "#fff");
  }
  inked(pen, "M-16-8L-9.5-10L-3-8V0Q-4 5-9.5 8Q-15 5-16 0z", STEEL);
  fill(pen, "M-14.5-7L-9.5-8.4L-4.5-7V0Q-5.5 4-9.5 6.2Q-13.5 4-14.5 0z", look.dark);
  paintEmblem(pen, team, { x: -9.5, y: -1.8, radius: 3.8 }, "#fff");
}

function quiver(pen: Pen): void {
  inkedLine(pen, "M-12-10L-16-18M-10-11L-12.5-20", "#fff", 1.6);
  inkedLine(pen, "M-11-9L-5 2", LEATHER, 5);
}

function archer(pen: Pen, look: TeamLook, away: boolean): void {
  if (!away) quiver(pen);
  tunic(pen, look);
  line(pen, "M-6-6L6 1", LEATHER, 2.2);
  inked(pen, "M-1-24Q0-35 9-36Q9-28 3-23z", "#fff", 2.2);
  inked(pen, "M12-14C12-27-2-30-15-28Q-10-24-11.5-15C-12-2 12-2 12-14z", look.colour);
  fill(pen, "M-15-28Q-10-24-11.5-15Q-11.5-7-3-5.2Q-9-13-6-23z", look.dark);
  line(pen, "M-3-25.4Q3-25 6.5-22.4", look.light, 1.5);
  if (away) {
    quiver(pen);
    return;
  }
  inked(pen, oval(2.6, -13.6, 7.4, 6.4), SKIN, 1.6);
  fill(pen, "M-4.8-14A7.4 6.4 0 0 1 9.6-15.8Q5-16 3-18Q0-15-4.8-14z", "#8a4b23");
  eyes(pen, -12.8);
}

function mage(pen: Pen, look: TeamLook, away: boolean): void {
  inked(pen, "M-7-9H7L11.5 6Q0 10-11.5 6z", look.colour);
  fill(pen, "M-7-9H-3L-6 7.5L-11.5 6z", look.dark);
  line(pen, "M-10.4 5Q0 8.6 10.4 5", BRASS, 1.6);
  inked(pen, oval(0.6, -14, 9.6, 8.6), away ? "#eef0f6" : SKIN);
  if (!away) {
    inked(pen, "M-6-10.5Q-1-8 2.6-10Q6-8 9.6-11Q9-2 2.6 2Q-5-2-6-10.5z", "#f6f7fb", 1.8);
    eyes(pen, -13.4);
  }
  inked(pen, oval(0, -20, 15, 4), look.dark);
  inked(pen, "M-9-21Q-6-28-5-32Q-9-33-13-31Q-8-41 1-37Q6-31 9-21Q0-18-9-21z", look.colour, 2.4);
  line(pen, "M-7.6-22.4Q0-19.8 7.8-22.4", BRASS, 2.4);
  line(pen, "M0-34Q3-31 4.4-27", look.light, 1.5);
}

const DRESS = { warrior, archer, mage };

/** A class in its team's colours, without its weapon. The origin is the avatar's centre on the ground. */
export function figure(className: ClassName, team: number, pose: Pose): Picture {
  return walker(`${className}${team}`, pose, (pen) => DRESS[className](pen, teamLook(team), pose.away, team));
}
