import { expect, test } from "vitest";
import { verdictOf } from "../src/play/verdict.ts";

const rows = [
  { id: 1, name: "First", team: 0, score: 40 },
  { id: 2, name: "Second", team: 1, score: 30 },
];

test("a treasure hunt is won by the first row of the final board, and no earlier board says who won", () => {
  const hunt = { scores: [] };
  expect([1, 2].map((self) => verdictOf(hunt, { rows, final: true }, self))).toEqual(["Victory!", "First wins"]);
  expect(verdictOf(hunt, { rows, final: false }, 1)).toBe("Time is up");
});

test("a battle is no victory for one who joined the winners after the whistle", () => {
  const won = (self) => verdictOf({ scores: [120, 90] }, { rows, final: true }, self).startsWith("Victory!");
  expect([1, 2, 3].map(won)).toEqual([true, false, false]);
});
