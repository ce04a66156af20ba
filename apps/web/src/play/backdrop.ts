import type { Scene, SceneAvatar, SceneItem } from "@nearfield/client-core";
import { classNameOf, type Game } from "@nearfield/rules";
import { distance, Terrain } from "@nearfield/world";
import { terrainAt } from "../art/ground.ts";

const SENTRIES = 24;
const BEAT_TILES = 1.6;

/** The lobby's scenery: the world's own map round its most central item, with a few figures pacing. No one is real. */
export function backdropOf(game: Game): (nowMs: number) => Scene {
  const { map, items, rules, settings } = game;
  const teams = rules.teamScoring ? settings.teams : 1;
  const middle = { x: map.width / 2, y: map.height / 2 };
  const centre = items.toSorted((a, b) => distance(a, middle) - distance(b, middle))[0] ?? middle;
  const isOpen = (x: number, y: number): boolean => {
    const terrain = terrainAt(map, Math.floor(x), Math.floor(y));
    return terrain === Terrain.grass || terrain === Terrain.road;
  };
  const posts = Array.from({ length: SENTRIES }, (_, index) => {
    const angle = index * 2.4;
    const reach = 10 + (index % 5) * 2;
    return { x: centre.x + Math.cos(angle) * reach, y: centre.y + Math.sin(angle) * reach * 0.6 };
  }).filter(({ x, y }) => Math.abs(x - centre.x) > 7 && [-2, -1, 0, 1, 2].every((step) => isOpen(x + step, y)));
  const shown = items.map((item, id): SceneItem => ({ ...item, id, team: id % teams, leased: false, pending: false }));

  return (nowMs) => ({
    focus: { x: centre.x + Math.sin(nowMs / 9000) * 2, y: centre.y },
    self: undefined,
    items: shown,
    projectiles: [],
    clockLeftMs: 0,
    avatars: posts.map(({ x, y }, id): SceneAvatar => {
      const phase = nowMs / 1100 + id * 1.7;
      const classIndex = id % rules.classes.length;
      return {
        ...rules.describe(rules.spawnState(id + 1, classIndex, undefined)),
        id,
        name: "",
        team: (Number(x > centre.x) + 2 * Number(y > centre.y)) % teams,
        className: classNameOf(game, { classIndex }),
        bot: false,
        friend: false,
        x: x + Math.sin(phase) * BEAT_TILES,
        y,
        facing: Math.cos(phase) > 0 ? 0 : Math.PI,
        moving: Math.abs(Math.cos(phase)) > 0.25,
        alive: true,
        shielded: false,
      };
    }),
  });
}
