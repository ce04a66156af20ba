import { type Point, samePlace, type Walls } from "@nearfield/world";
import { type Cursor, lengthOf } from "./geometry.ts";

export { WAYPOINT_STEPS } from "@nearfield/world";

export const WALK_TILES_PER_S = 4;
/** Positions are whole multiples of this fraction of a tile, so the wire carries them exactly. */
export const POSITION_STEPS = 1024;
/** Engines may differ in a last bit. */
export const POSITION_TOLERANCE_TILES = 0.01;
export const HEADINGS = 256;
/** A client counts in twos, which leaves its proxy a number for the stop that it makes when the client falls silent. */
export const SEQ_STEP = 2;
/** No avatar's `seq` is above this many for each tick of the match clock, so there is always room to count on. */
export const SEQS_PER_TICK = 64;

export type Intent =
  | { readonly kind: "stop" }
  | { readonly kind: "heading"; readonly heading: number }
  /** The next two waypoints, so that there is no pause at the first (Rokkatan §4.1). They are equal on the last leg. */
  | { readonly kind: "path"; readonly next: Point; readonly after: Point };

export const STOP: Intent = { kind: "stop" };

export function sameIntent(a: Intent, b: Intent): boolean {
  if (a.kind === "heading") return b.kind === "heading" && a.heading === b.heading;
  if (a.kind === "path") return b.kind === "path" && samePlace(a.next, b.next) && samePlace(a.after, b.after);
  return b.kind === "stop";
}

/** At `tick` the avatar stands at `x`, `y`, and from there it follows `intent`. */
export interface MotionRecord extends Point {
  /** The client's count of intents, which never resets. A base repeats the number of the last one that it covers. */
  readonly seq: number;
  /** The server's count of bases. The position is only good among records of the same epoch. */
  readonly epoch: number;
  /** Rises at every death and every spawn; odd is dead. */
  readonly life: number;
  readonly tick: number;
  readonly intent: Intent;
}

export interface Mover {
  readonly walls: Pick<Walls, "slide">;
  readonly stepTiles: number;
  /** An intent ends by itself after this long, which bounds both a lost avatar's walk and the cost of a replay. */
  readonly lapseTicks: number;
}

/** For a mover that goes where it is steered, whatever is in the way. */
export const NO_WALLS: Mover["walls"] = {
  slide(x, y, dx, dy, out) {
    out.x = x + dx;
    out.y = y + dy;
  },
};

export function snap(tiles: number, steps: number = POSITION_STEPS): number {
  return Math.round(tiles * steps) / steps;
}

export function headingOf(angle: number): number {
  return Math.round((angle / (2 * Math.PI)) * HEADINGS) & (HEADINGS - 1);
}

export function angleOf(heading: number): number {
  return (heading / HEADINGS) * 2 * Math.PI;
}

// Rounded, because engines may differ in the last bits of a sine.
const EAST = Float64Array.from({ length: HEADINGS }, (_, heading) => snap(Math.cos(angleOf(heading)), 2 ** 20));
const SOUTH = Float64Array.from({ length: HEADINGS }, (_, heading) => snap(Math.sin(angleOf(heading)), 2 ** 20));

export function slide(mover: Mover, at: Cursor, dx: number, dy: number): void {
  mover.walls.slide(at.x, at.y, dx, dy, at);
  at.x = snap(at.x);
  at.y = snap(at.y);
}

/** Walks up to `tiles` toward `goal`, and returns what is left over on arrival, or -1. */
function approach(mover: Mover, at: Cursor, goal: Point, tiles: number): number {
  const dx = goal.x - at.x;
  const dy = goal.y - at.y;
  const gap = lengthOf(dx, dy);
  const share = gap > tiles ? tiles / gap : 1;
  slide(mover, at, dx * share, dy * share);
  return gap > tiles ? -1 : tiles - gap;
}

/** The one move function: advances `at` by a tick through the walls, and returns the intent that remains. */
export function step(mover: Mover, at: Cursor, intent: Intent): Intent {
  if (intent.kind === "heading") {
    const { heading } = intent;
    slide(mover, at, (EAST[heading] as number) * mover.stepTiles, (SOUTH[heading] as number) * mover.stepTiles);
  } else if (intent.kind === "path") {
    const spare = approach(mover, at, intent.next, mover.stepTiles);
    if (spare < 0) return intent;
    return approach(mover, at, intent.after, spare) < 0
      ? { kind: "path", next: intent.after, after: intent.after }
      : STOP;
  }
  return intent;
}

/** Whether one avatar can have made both records, on one base. `slackTiles` allows for intents that differ. */
export function isWalkable({ stepTiles }: Mover, a: MotionRecord, b: MotionRecord, slackTiles: number): boolean {
  const ticks = (b.tick - a.tick) * Math.sign(b.seq - a.seq);
  return ticks >= 0 && lengthOf(b.x - a.x, b.y - a.y) <= ticks * (stepTiles + 1 / POSITION_STEPS) + slackTiles;
}

export function isAlive(life: number): boolean {
  return life % 2 === 0;
}
