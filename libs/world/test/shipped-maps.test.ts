import { describe, expect, it } from "vitest";
import { furnish, type GameMap, isWalkable, Pathfinder, type Point, terrainAt, Walls } from "../src/index.ts";
import { shippedMap } from "./sample-maps.ts";

function hasOpenGround(map: GameMap, { x, y }: Point, tiles: number): boolean {
  const offsets = Array.from({ length: 2 * tiles + 1 }, (_, index) => index - tiles - 0.5);
  return offsets.every((dy) => offsets.every((dx) => isWalkable(terrainAt(map, x + dx, y + dy))));
}

describe("shipped maps", () => {
  it.each(["duel", "meadow", "highlands", "continent", "wilds"])("%s has room round its bases and flags", (name) => {
    const map = furnish(shippedMap(name), { seed: 1, teams: name === "duel" || name === "meadow" ? 2 : 4 });
    expect(map.bases.filter((base) => !hasOpenGround(map, base, 5))).toEqual([]);
    expect(map.flags.filter((flag) => !hasOpenGround(map, flag, 3))).toEqual([]);
  });

  it.each([
    ["duel", 2],
    ["meadow", 2],
    ["highlands", 2],
    ["highlands", 4],
    ["continent", 2],
    ["continent", 4],
  ])("%s gives each of %i teams the same walks to flags, potions and rivals", (name, teams) => {
    const map = furnish(shippedMap(name), { seed: 1, teams });
    const pathfinder = new Pathfinder(map, new Walls(map));
    const walks = map.bases.map((base) =>
      [map.flags, map.potions, map.bases].map((places) =>
        places.map((place) => pathfinder.gridLength(base, place).toFixed(6)).sort(),
      ),
    );
    for (const other of walks.slice(1)) expect(other).toEqual(walks[0]);
  });

  it("duel has an open line between its bases", () => {
    const map = shippedMap("duel");
    const [a, b] = map.bases as [Point, Point];
    expect(new Walls(map).clearWalk(a.x, a.y, b.x, b.y)).toBe(true);
  });
});
