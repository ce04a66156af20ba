import { buildGame } from "@nearfield/rules";
import { InputError } from "@nearfield/world";
import { expect, test } from "vitest";
import { bool, defineGame, fixed, int, oneOf, z } from "../src/index.ts";

const weapon = { name: "poke", cooldownMs: 500, rangeTiles: 1, hitRadiusTiles: 1, hit: (state) => ({ state }) };

function rulesOf(change = {}, state = { fuel: int }, tuning = {}) {
  const rules = () => ({ classes: { runner: { weapon } }, spawn: () => ({ fuel: 3 }), ...change });
  return defineGame({ name: "trial", tuning: z.strictObject({ fuel: z.int().default(3) }), state, rules }).rulesFor(
    tuning,
  );
}

const ability = (apply) => ({ abilities: { burn: { mayUse: ({ fuel }) => fuel > 0, apply } } });
const armed = (change) => ({ classes: { runner: { weapon: { ...weapon, ...change } } } });
let calls = 0;

test.each([
  ["an impure function", ability(() => ({ fuel: calls++ })), /abilities.burn is not pure/],
  [
    "a function that changes its argument",
    ability((state) => Object.assign(state, { fuel: 0 })),
    /abilities.burn changes the state/,
  ],
  [
    "a fraction in a whole field, three steps on",
    ability(({ fuel }) => ({ fuel: fuel > 1 ? fuel - 1 : 0.5 })),
    /burn gives fuel = 0.5, which does not survive/,
  ],
  ["a field without a codec", ability((state) => ({ ...state, hot: true })), /burn gives hot = true/],
  ["a function that returns nothing", ability(() => undefined), /burn gives fuel = undefined/],
  ["a hit that returns the state bare", armed({ hit: (state) => state }), /weapon.hit gives fuel = undefined/],
  ["a range past the view", armed({ rangeTiles: 30 }), /classes.runner.weapon.rangeTiles: must be below 12/],
  ["a projectile that flies too long", armed({ rangeTiles: 10, speedTilesPerS: 2 }), /speedTilesPerS: is too slow/],
  ["a weapon named as a cell", armed({ name: "pickup" }), /name: is a cell of the authority table/],
  [
    "two weapons of one name",
    { classes: { near: { weapon }, far: { weapon: { ...weapon, rangeTiles: 2 } } } },
    /near.weapon.name: "poke" is also a weapon/,
  ],
  ["no class", { classes: {} }, /classes: must name 1 to 32/],
])("%s is named at the start", (_name, change, message) => {
  expect(() => rulesOf(change)).toThrow(InputError);
  expect(() => rulesOf(change)).toThrow(message);
});

test("a field may not hide one of the scene's, and a host's unknown number is named", () => {
  expect(() => rulesOf({ spawn: () => ({ team: 1 }) }, { team: int })).toThrow(/"team" is a field of every scene/);
  expect(() => rulesOf({}, undefined, { fule: 2 })).toThrow(/tuning: .*"fule"/);
  expect(() => rulesOf({}, undefined, { fuel: "2" })).toThrow(/tuning.fuel: /);
});

test("state comes back as it went, and any numbers from another party give some state", () => {
  const state = { fuel: -2, hot: true, heat: 0.25, gear: "high" };
  const rules = rulesOf({ spawn: () => state }, { fuel: int, hot: bool, heat: fixed(4), gear: oneOf("low", "high") });
  expect(rules.describe(rules.spawnState(1, 0, undefined))).toEqual(state);
  expect(rules.describe([7, 0, 2, 99])).toEqual({ fuel: 7, hot: false, heat: 0.5, gear: "low" });
  expect(rules.describe([])).toEqual({ fuel: 0, hot: false, heat: 0, gear: "low" });
});

const coins = (places, returnMs) => ({ items: { coin: { places: () => places, reachTiles: 1, returnMs } } });

test.each([
  [{ spawning: { places: () => [] } }, /spawning.places gives no place/],
  [{ spawning: { places: () => [{ x: 0.1, y: 3 }] } }, /spawning.places gives \(0.1, 3\), where no avatar can stand/],
  [coins([{ x: 99, y: 3 }], 1000), /items.coin.places gives \(99, 3\)/],
  [coins([{ x: 3 }], 1000), /items.coin.places gives \(3, undefined\)/],
  [coins(Array(257).fill({ x: 3, y: 3 })), /at most 256 can be held/],
])("places that a map does not bear are named when the world is built (%#)", (change, message) => {
  const spec = { mapName: "yard", mapText: `format: 1\nmap\n${`${".".repeat(16)}\n`.repeat(16)}`, settings: {} };
  expect(() => buildGame(spec, () => ({ name: "trial", rulesFor: () => rulesOf(change) }))).toThrow(message);
});
