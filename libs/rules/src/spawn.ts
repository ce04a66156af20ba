import { createRandom, hashInts, type Point } from "@nearfield/world";
import type { Game } from "./game.ts";
import { distance } from "./geometry.ts";
import { snap } from "./motion.ts";

export const SPAWN_ATTEMPTS = 8;

export function spawnPlace(game: Game, avatar: number, team: number, life: number): Point {
  const { byTeam, radiusTiles } = game.rules.spawning;
  const centre = game.spawnPlaces.at((byTeam ? team : avatar - 1 + life / 2) % game.spawnPlaces.length) as Point;
  const random = createRandom(hashInts(game.settings.seed, avatar, life));
  const scatter = (): number => snap((random() * 2 - 1) * radiusTiles);
  for (let attempt = 0; attempt < SPAWN_ATTEMPTS; attempt++) {
    const place = { x: centre.x + scatter(), y: centre.y + scatter() };
    const reachable = game.walls.fits(place.x, place.y) && game.walls.clearWalk(centre.x, centre.y, place.x, place.y);
    if (reachable && distance(place, centre) <= radiusTiles) return place;
  }
  return centre;
}
