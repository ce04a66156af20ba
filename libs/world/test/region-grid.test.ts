import { describe, expect, it } from "vitest";
import { RegionGrid } from "../src/index.ts";

describe("RegionGrid", () => {
  const grid = new RegionGrid(40, 48);

  it("numbers regions row by row, and clamps points outside the map", () => {
    expect([grid.columns, grid.rows, grid.count]).toEqual([3, 3, 9]);
    expect([grid.at(15.99, 0), grid.at(16, 0), grid.at(0, 16), grid.at(-5, -5), grid.at(99, 99)]).toEqual([
      0, 1, 3, 0, 8,
    ]);
    expect(grid.bounds(5)).toEqual({ left: 32, top: 16, right: 40, bottom: 32 });
  });

  it("lists the regions that a rectangle touches", () => {
    expect(grid.touching(-10, 10, 16, 20)).toEqual([0, 1, 3, 4]);
    expect(grid.touching(17, 17, 18, 18)).toEqual([4]);
  });

  it("lists neighbours without wrapping round an edge", () => {
    expect(grid.around(4)).toEqual([0, 1, 2, 3, 5, 6, 7, 8]);
    expect(grid.around(2)).toEqual([1, 4, 5]);
  });

  it("follows a point only once it is more than a tile outside", () => {
    expect([grid.follow(0, 17, 5), grid.follow(0, 17.01, 5)]).toEqual([0, 1]);
    expect([grid.follow(4, 20, 15), grid.follow(4, 20, 14.99)]).toEqual([4, 1]);
    expect(grid.follow(-1, 0.5, 0.5)).toBe(0);
  });
});
