import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { type GameMap, isWalkable, Pathfinder, type Point, terrainAt, Walls } from "../src/index.ts";
import { drawMap, freeCentres, scenes, stage } from "./sample-maps.ts";

const pathfinderFor = (map: GameMap) => new Pathfinder(map, new Walls(map));
const between = (a: Point, b: Point) => Math.hypot(a.x - b.x, a.y - b.y);

/** Shortest lengths by plain relaxation, which shares nothing with jump point search. */
function referenceLengths(map: GameMap, from: Point): (to: Point) => number {
  const free = (x: number, y: number) => isWalkable(terrainAt(map, x, y));
  const lengths = new Float64Array(map.terrain.length).fill(Infinity);
  const queue = [{ x: Math.floor(from.x), y: Math.floor(from.y), length: 0 }];
  for (const { x, y, length } of queue) {
    if (length > (lengths[y * map.width + x] as number) - 1e-9) continue;
    lengths[y * map.width + x] = length;
    for (const dx of [-1, 0, 1]) {
      for (const dy of [-1, 0, 1]) {
        const open = free(x + dx, y + dy) && free(x + dx, y) && free(x, y + dy);
        if (open) queue.push({ x: x + dx, y: y + dy, length: length + Math.hypot(dx, dy) });
      }
    }
  }
  return (to) => lengths[Math.floor(to.y) * map.width + Math.floor(to.x)] as number;
}

describe("gridLength", () => {
  it("is the shortest length, or Infinity", () => {
    const property = fc.property(scenes, (scene) => {
      const { map, anyFree } = stage(scene);
      const pathfinder = pathfinderFor(map);
      const from = anyFree();
      const reference = referenceLengths(map, from);
      for (const to of Array.from({ length: 20 }, anyFree)) {
        expect(pathfinder.gridLength(from, to)).toBeCloseTo(reference(to), 8);
      }
    });
    fc.assert(property, { seed: 3, numRuns: 150 });
  });

  it("is Infinity to a wall or off the map", () => {
    const pathfinder = pathfinderFor(drawMap(".#", ".."));
    for (const x of [1.5, 2.5, -0.5]) expect(pathfinder.gridLength({ x: 0.5, y: 0.5 }, { x, y: 0.5 })).toBe(Infinity);
  });
});

describe("route", () => {
  it("leads by clear legs on sixteenths to the reachable place nearest any target", () => {
    const property = fc.property(scenes, (scene) => {
      const { map, random, anyFree } = stage(scene);
      const walls = new Walls(map);
      const pathfinder = new Pathfinder(map, walls);
      const start = { ...anyFree() };
      const reference = referenceLengths(map, start);
      const reachable = freeCentres(map).filter((centre) => reference(centre) < Infinity);
      walls.slide(start.x, start.y, 0.5 * random() - 0.25, 0.5 * random() - 0.25, start);

      for (let trip = 0; trip < 8; trip++) {
        const target = { x: random() * map.width, y: random() * map.height };
        let at: Point = start;
        let length = 0;
        for (const waypoint of pathfinder.route(start, target)) {
          expect([(waypoint.x * 16) % 1, (waypoint.y * 16) % 1]).toEqual([0, 0]);
          expect(walls.clearWalk(at.x, at.y, waypoint.x, waypoint.y)).toBe(true);
          length += between(at, waypoint);
          at = waypoint;
        }
        expect(between(at, target)).toBeLessThan(Math.min(...reachable.map((place) => between(place, target))) + 0.1);
        expect(length).toBeLessThan(1.3 * reference(at) + 1.5);
      }
    });
    fc.assert(property, { seed: 4, numRuns: 150 });
  });

  it("can be walked with slide, at full speed", () => {
    const property = fc.property(scenes, (scene) => {
      const { map, anyFree } = stage(scene);
      const walls = new Walls(map);
      const at = { ...anyFree() };
      for (const waypoint of new Pathfinder(map, walls).route(at, anyFree())) {
        for (let ticks = Math.ceil(between(at, waypoint) / 0.16); ticks > 0; ticks--) {
          const share = Math.min(1, 0.16 / between(at, waypoint));
          walls.slide(at.x, at.y, (waypoint.x - at.x) * share, (waypoint.y - at.y) * share, at);
        }
        expect(between(at, waypoint)).toBeLessThan(0.01);
      }
    });
    fc.assert(property, { seed: 5, numRuns: 100 });
  });

  const pathfinder = pathfinderFor(drawMap("....#.", "....#.", "....#."));
  const from = { x: 0.5, y: 0.5 };

  it("is one leg where the way is open", () => {
    expect(pathfinder.route(from, { x: 3.26, y: 2.01 })).toEqual([{ x: 3.25, y: 2 }]);
  });

  it.each([4.5, 5.5, 1e9])("stops at the wall for a target in or behind it, at x = %s", (x) => {
    expect(pathfinder.route(from, { x, y: 1.75 })).toEqual([{ x: 3.5625, y: 1.75 }]);
  });

  it("is empty if there is nowhere to go", () => {
    expect(pathfinder.route(from, from)).toEqual([]);
    expect(pathfinder.route(from, { x: Number.NaN, y: 1 })).toEqual([]);
    expect(pathfinder.route({ x: 4.5, y: 0.5 }, from)).toEqual([]);
  });

  it("does not depend on earlier searches", () => {
    const { map, anyFree } = stage({ seed: 6, side: 40, blockedShare: 0.25 });
    const used = pathfinderFor(map);
    used.warm();
    for (let trip = 0; trip < 20; trip++) {
      const [a, b] = [anyFree(), anyFree()];
      expect(used.route(a, b)).toEqual(pathfinderFor(map).route(a, b));
    }
  });
});
