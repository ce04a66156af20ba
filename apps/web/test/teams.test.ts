import { expect, test } from "vitest";
import { TEAMS } from "../src/art/teams.ts";

type Matrix = readonly (readonly number[])[];

/** Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB. */
const SIGHTS: Record<string, Matrix> = {
  protanopia: [
    [0.152, 1.053, -0.205],
    [0.115, 0.786, 0.099],
    [-0.004, -0.048, 1.052],
  ],
  deuteranopia: [
    [0.367, 0.861, -0.228],
    [0.28, 0.673, 0.047],
    [-0.012, 0.043, 0.969],
  ],
  tritanopia: [
    [1.256, -0.077, -0.179],
    [-0.078, 0.931, 0.148],
    [0.005, 0.691, 0.304],
  ],
};

function seen(colour: string, sight: Matrix): number[] {
  const linear = [1, 3, 5].map((at) => (Number.parseInt(colour.slice(at, at + 2), 16) / 255) ** 2.2);
  const mixed = sight.map((row) => row.reduce((sum, weight, channel) => sum + weight * (linear[channel] ?? 0), 0));
  return mixed.map((channel) => Math.min(1, Math.max(0, channel)) ** (1 / 2.2) * 255);
}

test.each(Object.entries(SIGHTS))("the first four teams' colours stay apart under %s", (_, sight) => {
  const colours = TEAMS.slice(0, 4).map(({ colour }) => seen(colour, sight));
  const gaps = colours.flatMap((a, index) =>
    colours.slice(0, index).map((b) => Math.hypot(...a.map((channel, at) => channel - (b[at] ?? 0)))),
  );
  expect(Math.min(...gaps)).toBeGreaterThan(60);
});

test("each of the 16 teams has its own name, colour and emblem", () => {
  for (const field of ["name", "colour", "emblem"] as const) {
    expect(new Set(TEAMS.map((look) => look[field])).size).toBe(16);
  }
});
