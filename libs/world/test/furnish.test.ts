import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { furnish, InputError, Pathfinder, type Point, Walls } from "../src/index.ts";
import { drawMap, scatteredMap, shippedMap } from "./sample-maps.ts";

const openField = (side: number) => drawMap(...Array.from({ length: side }, () => ".".repeat(side)));

describe("furnish", () => {
  it("places every kind, each on a tile of its own, all within reach", () => {
    const property = fc.property(fc.integer(), fc.integer({ min: 1, max: 16 }), (seed, teams) => {
      const map = furnish(scatteredMap(seed, 40, 0.3), { seed, teams });
      const kinds = [map.bases, map.flags, map.potions, map.treasures, map.spawns];
      const points = kinds.flat();
      const pathfinder = new Pathfinder(map, new Walls(map));
      expect(map.bases).toHaveLength(teams);
      expect(kinds.filter((kind) => kind.length === 0)).toEqual([]);
      expect(new Set(points.map(({ x, y }) => `${x},${y}`)).size).toBe(points.length);
      expect(points.filter((point) => pathfinder.gridLength(points[0] as Point, point) === Infinity)).toEqual([]);
    });
    fc.assert(property, { seed: 8, numRuns: 30 });
  });

  it("depends on the seed alone, and leaves a furnished map as it is", () => {
    const bare = scatteredMap(1, 64, 0.1);
    const map = furnish(bare, { seed: 5, teams: 3 });
    expect(furnish(bare, { seed: 5, teams: 3 })).toEqual(map);
    expect(furnish(bare, { seed: 6, teams: 3 }).bases).not.toEqual(map.bases);
    expect(furnish(map, { seed: 6, teams: 3 })).toEqual(map);
  });

  it("scales items with the area, up to their limits", () => {
    const counts = (side: number) => {
      const { flags, potions, treasures, spawns } = furnish(openField(side), { seed: 1, teams: 3 });
      return [flags, potions, treasures, spawns].map((kind) => kind.length);
    };
    expect(counts(30)).toEqual([4, 2, 6, 8]);
    expect(counts(150)).toEqual([4, 23, 150, 15]);
    expect(counts(1100)).toEqual([64, 256, 8000, 512]);
  });

  it.each([2, 3, 4, 7])("gives %i teams nearly equal walks to the flags, on rough ground", (teams) => {
    const map = furnish(scatteredMap(teams, 128, 0.05), { seed: 1, teams });
    const pathfinder = new Pathfinder(map, new Walls(map));
    const walks = map.bases.map((base) => map.flags.reduce((sum, flag) => sum + pathfinder.gridLength(base, flag), 0));
    expect(Math.max(...walks) / Math.min(...walks)).toBeLessThan(1.2);
  });

  it("takes opposite bases for two teams of four, and adds bases for six", () => {
    const map = shippedMap("highlands");
    expect(furnish(map, { seed: 1, teams: 2 }).bases).toEqual([map.bases[0], map.bases[2]]);
    const six = furnish(map, { seed: 1, teams: 6 });
    expect(six.bases).toHaveLength(6);
    expect(six.bases.slice(0, 4)).toEqual(map.bases);
    expect(six.flags).toEqual(map.flags);
  });

  it("makes do with fewer spawns on a tiny map", () => {
    expect(furnish(openField(3), { seed: 1, teams: 2 }).spawns).toHaveLength(3);
  });

  it.each([
    [drawMap("..", ".."), 2, "too small"],
    [drawMap("##"), 2, "no tile that can be walked"],
    [drawMap("1.......#2"), 2, "the base at tile (9, 0) is unreachable"],
    [drawMap("1......2#F"), 2, "the flag at tile (9, 0) is unreachable"],
    [openField(20), 17, "teams must be"],
    [openField(20), 0, "teams must be"],
  ])("refuses what cannot be played (%#)", (map, teams, message) => {
    expect(() => furnish(map, { seed: 1, teams })).toThrow(InputError);
    expect(() => furnish(map, { seed: 1, teams })).toThrow(message);
  });
});
