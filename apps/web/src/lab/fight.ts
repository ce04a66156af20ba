/**
 * The fight: three duels of warriors, one within each site and one between the two. Each attacks on a beat of the match
 * clock, so the three modes get the same blows for as long as they agree on who is alive.
 */
import type { Behaviour } from "@nearfield/lab";
import { distance } from "@nearfield/rules";
import { createRandom, hashInts, type Point, parseMap } from "@nearfield/world";

export const MAP_TEXT = `format: 1
name: Lab
rules: battle
map
TTTTTTTTTTTTTTTTTTTTTTTTTTTTT
TP.........................FT
T...........................T
T.............1.............T
T...........................T
T...........................T
T...........................T
T...=====...=====...=====...T
T...=====...=====...=====...T
T...=====...=====...=====...T
T...........................T
T...........................T
T...........................T
T.............2.............T
T...........................T
T...........................T
TTTTTTTTTTTTTTTTTTTTTTTTTTTTT
`;

export const MAP = parseMap(MAP_TEXT, "Lab");

export interface Duellist {
  readonly site: number;
  readonly team: number;
  readonly post: Point;
}

/** From west to east. Neighbours 0 and 1 make the first duel. */
export const DUELLISTS: readonly Duellist[] = [5.5, 7.5, 13.5, 15.5, 21.5, 23.5].map((x, index) => ({
  site: index < 3 ? 0 : 1,
  team: index % 2,
  post: { x, y: 8.5 },
}));

export const SIGNS = ["both at A", "A and B", "both at B"].map((text, duel) => ({ text, x: 6.5 + 8 * duel, y: 11 }));

/** The duels differ in pace, so that they do not all pause for a death at once. */
const BEATS_MS = [1300, 1700, 2300];
/** The most by which a blow comes after its beat. */
const REACTION_MS = 150;
const AT_POST_TILES = 0.3;

export function duellistBehaviour(seed: number, index: number): Behaviour {
  const { post, team } = DUELLISTS[index] as Duellist;
  const rivalPost = (DUELLISTS[index ^ 1] as Duellist).post;
  const beatMs = BEATS_MS[Math.floor(index / 2)] as number;
  // Rivals take turns.
  const phaseMs = (team / 2) * beatMs;
  return ({ controls }) =>
    ({ scene, self, nowMs, matchMs }) => {
      const faced = scene.avatars.some(
        (other) => other.alive && !other.shielded && distance(other, rivalPost) < AT_POST_TILES,
      );
      if (distance(self.avatar, post) > AT_POST_TILES) controls.walkTo(post.x, post.y, nowMs);
      else if (faced) controls.attack(rivalPost.x, rivalPost.y, nowMs);
      const next = Math.round((matchMs - phaseMs) / beatMs) + 1;
      return next * beatMs + phaseMs + createRandom(hashInts(seed, index, next))() * REACTION_MS - matchMs;
    };
}
