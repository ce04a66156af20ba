import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { AVATAR_RADIUS_TILES, type Point, Walls } from "../src/index.ts";
import { drawMap, scenes, stage, wallGap } from "./sample-maps.ts";

const round = (value: number) => Math.round(value * 1024) / 1024;

function walk(walls: Walls, from: Point, dx: number, dy: number, ticks: number): Point {
  const at = { ...from };
  for (let tick = 0; tick < ticks; tick++) {
    walls.slide(at.x, at.y, dx, dy, at);
    at.x = round(at.x);
    at.y = round(at.y);
  }
  return at;
}

describe("slide", () => {
  it("never enters a wall or outruns its step, with rounding fed back, whatever ran before", () => {
    const property = fc.property(scenes, fc.constantFrom(0.001, 0.004, 0.05, 0.16, 0.4), (scene, length) => {
      const { map, random, anyFree } = stage(scene);
      const walls = new Walls(map);
      let at = walk(walls, anyFree(), 0.1, 0.13, 5);
      let angle = 0;
      let leastGap = 1;
      let longest = 0;
      let fitted = true;
      for (let tick = 0; tick < 600; tick++) {
        if (random() < length / 2) angle = 2 * Math.PI * random();
        const out = { x: 0, y: 0 };
        walls.slide(at.x, at.y, length * Math.cos(angle), length * Math.sin(angle), out);
        longest = Math.max(longest, Math.hypot(out.x - at.x, out.y - at.y));
        at = { x: round(out.x), y: round(out.y) };
        leastGap = Math.min(leastGap, wallGap(map, at.x, at.y));
        fitted &&= walls.fits(at.x, at.y);
      }
      expect(fitted).toBe(true);
      expect(leastGap).toBeGreaterThan(AVATAR_RADIUS_TILES - 0.002);
      expect(longest).toBeLessThanOrEqual(length + 1e-12);
      expect(walk(walls, at, -0.1, 0.12, 20)).toEqual(walk(new Walls(map), at, -0.1, 0.12, 20));
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  it("keeps its speed along a wall across the seams between tiles", () => {
    const walls = new Walls(drawMap("#T~#T~#T~#T~", "............"));
    expect(walk(walls, { x: 0.5, y: 1.5 }, 0.125, -0.1, 80)).toEqual({ x: 10.5, y: round(1.4) });
  });

  it.each([1.1, 1.3, 1.5, 1.9])("is guided into a one-tile corridor from y = %s, and through it", (y) => {
    const walls = new Walls(drawMap("..###..", ".......", "..###.."));
    expect(walk(walls, { x: 0.5, y }, 0.16, 0, 60).x).toBe(round(6.6));
  });

  it("cannot squeeze between two tiles that meet at a corner", () => {
    const walls = new Walls(drawMap(".#", "#."));
    expect(walk(walls, { x: 0.5, y: 0.5 }, 0.28, 0.28, 10)).toEqual({ x: round(0.6), y: round(0.6) });
  });

  it.each([Number.NaN, Infinity])("stays put for a step of %s", (dx) => {
    expect(walk(new Walls(drawMap("...")), { x: 1.5, y: 0.5 }, dx, 0, 1)).toEqual({ x: 1.5, y: 0.5 });
  });
});

describe("clearWalk", () => {
  it("agrees with sampling the line", () => {
    const property = fc.property(scenes, (scene) => {
      const { map, random, anyFree } = stage(scene);
      const walls = new Walls(map);
      for (let line = 0; line < 20; line++) {
        const a = anyFree();
        const offset = () => (random() < 0.2 ? 0 : 8 * random() - 4);
        const [dx, dy] = [offset(), offset()];
        const gaps = Array.from({ length: 201 }, (_, i) => wallGap(map, a.x + (dx * i) / 200, a.y + (dy * i) / 200));
        const margin = Math.min(...gaps) - AVATAR_RADIUS_TILES;
        if (Math.abs(margin) < 0.003) continue;
        expect(walls.clearWalk(a.x, a.y, a.x + dx, a.y + dy)).toBe(margin > 0);
        expect(walls.clearWalk(a.x + dx, a.y + dy, a.x, a.y)).toBe(margin > 0);
      }
    });
    fc.assert(property, { seed: 2, numRuns: 100 });
  });

  it("refuses ends that are off the map or not finite", () => {
    const walls = new Walls(drawMap("..."));
    for (const x of [-1, 1e300, Infinity, Number.NaN]) expect(walls.clearWalk(0.5, 0.5, x, 0.5)).toBe(false);
  });
});

describe("shotRange", () => {
  const walls = new Walls(drawMap(".~~.T.", "......", "#.....", "....#."));

  it("crosses water and stops at forest, wall and the edge", () => {
    expect(walls.shotRange(0.5, 0.5, 1, 0, 20)).toBe(3.5);
    expect(walls.shotRange(0.5, 0.5, 0, 1, 20)).toBe(1.5);
    expect(walls.shotRange(2.5, 1.5, -1, 0, 20)).toBe(2.5);
    expect(walls.shotRange(2.5, 1.5, 0.8, 0.6, 20)).toBeCloseTo(2.5);
  });

  it("is at most the arrow's range, and zero from inside a wall", () => {
    expect(walls.shotRange(0.5, 1.5, 1, 0, 2.25)).toBe(2.25);
    expect(walls.shotRange(0.5, 2.5, 1, 0, 20)).toBe(0);
  });
});
