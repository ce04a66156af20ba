import type { Behaviour } from "@nearfield/bots";
import { angleTo, distance } from "@nearfield/rules";
import type { Point } from "@nearfield/world";

const THINK_MS = 200;
const DETOUR_MS = 1200;
/** Less headway than this between two thoughts means that something is in the way. */
const HEADWAY_TILES = 0.3;

/** RPGQuest's player at the keys: it heads straight for the nearest treasure, and so runs into walls. */
export const keyCollector: Behaviour = ({ controls, random }) => {
  let last: { readonly goal: Point; readonly tiles: number } | undefined;
  return ({ scene, self: { avatar }, nowMs }) => {
    const [goal] = scene.items
      .filter(({ kind, pending }) => kind === "treasure" && !pending)
      .sort((a, b) => distance(a, avatar) - distance(b, avatar));
    const stuck = last !== undefined && last.tiles - distance(last.goal, avatar) < HEADWAY_TILES;
    if (!goal || stuck) {
      last = undefined;
      controls.steer(random() * 2 * Math.PI, nowMs);
      return DETOUR_MS * (0.5 + random());
    }
    last = { goal, tiles: distance(goal, avatar) };
    controls.steer(angleTo(avatar, goal), nowMs);
    return THINK_MS * (1 + random());
  };
};
