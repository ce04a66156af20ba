import { fill, line, type Pen } from "./brush.ts";

export interface TeamLook {
  readonly name: string;
  readonly colour: string;
  readonly dark: string;
  readonly light: string;
  /** SVG path data within 10 units of the origin. No two teams share one, so colour is never the only cue. */
  readonly emblem: string;
}

/** `amount` of the way from a `#rrggbb` colour to a grey level. */
function toward(colour: string, level: number, amount: number): string {
  const channels = [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16));
  const mixed = channels.map((channel) => Math.round(channel + (level - channel) * amount));
  return `#${mixed.map((channel) => channel.toString(16).padStart(2, "0")).join("")}`;
}

function look(name: string, colour: string, emblem: string): TeamLook {
  return { name, colour, dark: toward(colour, 20, 0.36), light: toward(colour, 255, 0.45), emblem };
}

/** The first four stay apart under protanopia, deuteranopia and tritanopia. */
export const TEAMS: readonly TeamLook[] = [
  look("Azure", "#2b86ff", "M-8 0a8 8 0 1 0 16 0a8 8 0 1 0-16 0z"),
  look("Ember", "#f4551e", "M0-9L9.5 8H-9.5z"),
  look("Gold", "#ffe03d", "M-7.5-7.5h15v15h-15z"),
  look("Frost", "#e4f4ff", "M0-10L9 0L0 10L-9 0z"),
  look("Plum", "#8a3fb5", "M0-10L3-3.5L10-3L4.5 2L6.2 9L0 5.2L-6.2 9L-4.5 2L-10-3L-3-3.5z"),
  look("Jade", "#00b894", "M-3-9h6v6h6v6h-6v6h-6v-6h-6v-6h6z"),
  look("Rose", "#ff8fc7", "M0 9C-16-2-6-14 0-4C6-14 16-2 0 9z"),
  look("Slate", "#5c667d", "M-8-9H8L2 0L8 9H-8L-2 0z"),
  look("Cyan", "#3fe0f0", "M4-9A9.5 9.5 0 1 0 8 6A8 8 0 0 1 4-9z"),
  look("Wine", "#a81e4d", "M0 9L9.5-8H-9.5z"),
  look("Lime", "#b5f03c", "M3-10L-7 2H-1L-3 10L7-2H1z"),
  look("Navy", "#2f3fa8", "M-9 7V-7L-4-1L0-8L4-1L9-7V7z"),
  look("Amber", "#ffa726", "M-9-5L-5-9L0-4L5-9L9-5L4 0L9 5L5 9L0 4L-5 9L-9 5L-4 0z"),
  look("Lilac", "#bba4ff", "M0-10C12 4 6 9 0 9C-6 9-12 4 0-10z"),
  look("Umber", "#96603a", "M-9-8H9V-2H-9zM-9 2H9V8H-9z"),
  look("Pine", "#14705a", "M0-8L9 1V9L0 0L-9 9V1z"),
];

const NOBODY = look("Nobody", "#b4b8bf", "M-6-2H6V2H-6z");

export function teamLook(team: number | undefined): TeamLook {
  return (team === undefined ? undefined : TEAMS[team]) ?? NOBODY;
}

export function paintEmblem(
  pen: Pen,
  team: number | undefined,
  at: { x: number; y: number; radius: number },
  colour: string,
  outline?: string,
): void {
  const path = new Path2D();
  path.addPath(new Path2D(teamLook(team).emblem), new DOMMatrix().translate(at.x, at.y).scale(at.radius / 10));
  if (outline) line(pen, path, outline, 2.4);
  fill(pen, path, colour);
}
