/**
 * Contact as a client predicts it: it never walks into an avatar that it sees, but bends its own intent around it.
 * Its records therefore already say where it really goes, and the server has to speak only when that view was stale.
 */
import {
  CONTACT_TILES,
  type Cursor,
  distance,
  HEADINGS,
  headingOf,
  type Intent,
  intrudes,
  type Mover,
  type Obstacle,
  STOP,
  step,
} from "@nearfield/rules";
import type { Point } from "@nearfield/world";

/** A little more than the server insists on, to absorb small errors in the view. */
const BERTH_TILES = CONTACT_TILES + 0.1;
const DETOURS = [HEADINGS / 8, HEADINGS / 4];
/** A detour that stays clear for longer needs fewer records. */
const DETOUR_LOOKAHEADS = [6, 3, 1];
const RESUME_STEPS = 4;

export function stepsAhead(mover: Mover, from: Point, intent: Intent, steps: number): Point {
  const at: Cursor = { x: from.x, y: from.y };
  for (let left = intent, count = 0; count < steps; count++) left = step(mover, at, left);
  return at;
}

/** `wish` itself if it is clear; otherwise the present detour, a new one, or a stop. */
export function steerAround(
  mover: Mover,
  at: Point,
  wish: Intent,
  present: Intent,
  obstacles: Obstacle[],
  detouring: boolean,
): Intent {
  if (obstacles.length === 0) return wish;
  const wished = stepsAhead(mover, at, wish, 1);
  const blocked = intrudes(at, wished, obstacles, BERTH_TILES);
  if (!blocked && !detouring) return wish;

  const dx = wished.x - at.x;
  const dy = wished.y - at.y;
  const serves = (detour: Intent, steps: number): boolean => {
    const end = stepsAhead(mover, at, detour, steps);
    const backward = (end.x - at.x) * dx + (end.y - at.y) * dy < -0.5 * steps * mover.stepTiles ** 2;
    return !backward && distance(at, end) > (steps * mover.stepTiles) / 2 && !intrudes(at, end, obstacles, BERTH_TILES);
  };
  // Turning back at the first free step would only lead into the next detour, and cost two records.
  if (!blocked && !intrudes(at, stepsAhead(mover, at, wish, RESUME_STEPS), obstacles, BERTH_TILES)) return wish;
  if (present.kind === "heading" && serves(present, 1)) return present;
  if (!blocked) return wish;

  const nearest = obstacles.reduce((best, other) => (distance(at, other) < distance(at, best) ? other : best));
  const away = dx * (nearest.y - at.y) - dy * (nearest.x - at.x) > 0 ? -1 : 1;
  const ahead = headingOf(Math.atan2(dy, dx));
  for (const steps of DETOUR_LOOKAHEADS) {
    for (const side of [away, -away]) {
      for (const turn of DETOURS) {
        const detour: Intent = { kind: "heading", heading: (ahead + side * turn) & (HEADINGS - 1) };
        if (serves(detour, steps)) return detour;
      }
    }
  }
  return STOP;
}
