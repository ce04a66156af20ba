import { createGame } from "@nearfield/games";
import { CLASS_NAMES } from "@nearfield/games/battle";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Flight, guards, mayHaveReached, reaches } from "../src/index.ts";

/** A diagonal wall whose tiles meet only at their corners, with a way round at the bottom right. */
const SIZE = 20;
const rows = Array.from({ length: SIZE }, (_, y) =>
  Array.from({ length: SIZE }, (_, x) => (x === y && x < 17 ? "#" : ".")),
);
[rows[1][18], rows[18][1], rows[9][8]] = ["1", "2", "F"];
const mapText = `format: 1\nmap\n${rows.map((row) => row.join("")).join("\n")}`;
const game = createGame({ mapName: "seam", mapText, settings: {} });
const [flag] = game.items;

function hits(className, from, aim, at, slackTiles) {
  const flight = new Flight(game, {
    avatar: 1,
    id: 1,
    tick: 1,
    team: 0,
    classIndex: CLASS_NAMES.indexOf(className),
    ...from,
    aim,
    target: 2,
  });
  for (; !flight.touches(at, slackTiles); flight.advance(at)) if (flight.spent) return false;
  return true;
}

const steps = (least, most) => fc.integer({ min: least * 10, max: most * 10 }).map((tenths) => tenths / 10);
const place = fc.record({ x: steps(6, 12), y: steps(6, 12) });
const standing = (side) => place.filter(({ x, y }) => game.walls.fits(x, y) && Math.sign(x - y) === side);

test.each(CLASS_NAMES)("a %s hits on its own side of a wall, and never through the seam of two tiles", (className) => {
  const [from, behind] = [
    { x: 8.5, y: 9.5 },
    { x: 9.5, y: 8.5 },
  ];
  expect(hits(className, from, { x: 7.5, y: 10.5 }, { x: 7.5, y: 10.5 }, 0)).toBe(true);
  expect(hits(className, from, behind, behind, 0.5)).toBe(false);
  fc.assert(
    fc.property(standing(-1), place, standing(1), (at, aim, victim) => !hits(className, at, aim, victim, 0.5)),
    { seed: 1, numRuns: 2000 },
  );
});

test("a flag is neither taken, claimed nor guarded through a wall", () => {
  const behind = { x: 9.4, y: 8.6 };
  const beside = { x: 7.6, y: 10.4 };
  for (const rule of [reaches, mayHaveReached, guards]) {
    expect([rule(game, behind, flag), rule(game, beside, flag)]).toEqual([false, true]);
  }
});

test("a claim is believed from just round the end of a wall", () => {
  const potion = { kind: "potion", x: 16.5, y: 17.5 };
  const round = { x: 17.45, y: 16.1 };
  expect([game.walls.inSight(round, potion), mayHaveReached(game, round, potion)]).toEqual([false, true]);
});
