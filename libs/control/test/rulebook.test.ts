import { globSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { defineGame, int } from "@nearfield/game";
import { createGame, installGame } from "@nearfield/games";
import { USUAL_TUNING } from "@nearfield/games/battle";
import ts from "typescript";
import { expect, test } from "vitest";
import { CONSTANTS, describeDifferences, Rulebook, rulebookOf } from "../src/rulebook.ts";

const mapText = `format: 1\nmap\n${`${".".repeat(64)}\n`.repeat(16)}`;
const rulesWith = (settings = {}) => rulebookOf(createGame({ mapName: "field", mapText, settings }));

/** The code that every holder of a record runs. What the rest of `world` does shows in the map that it builds. */
const SHARED_CODE = globSync(["rules/src/**/*.ts", "world/src/{walls,region-grid}.ts"], {
  cwd: join(import.meta.dirname, "../.."),
});
/** What is in that code and is no rule: tables derived from rules, functions, and the layout of memory. */
const NOT_RULES = {
  "avatar.ts": ["UNARMED"],
  "flight.ts": ["20"],
  "motion.ts": ["EAST", "SOUTH", "NO_WALLS"],
  "policy.ts": ["PROXIMITY_POLICY"],
  "proximity.ts": ["ROW_STRIDE", "END", "4"],
  "region-grid.ts": ["16"],
  "timeline.ts": ["0.01"],
  "walls.ts": ["RADIUS"],
};
const ARITHMETIC = ["0", "0.5", "1", "2", "1000"];

/** Constants that the rulebook lacks, and numbers that have no name. */
function straysIn(text: string): string[] {
  const listed = new Set(Object.keys(CONSTANTS).map((name) => name.split(".")[0]));
  const strays = new Set<string>();
  const visit = (node: ts.Node): void => {
    const name = ts.isVariableDeclaration(node) ? node.name.getText() : "";
    if (/^[A-Z][A-Z\d_]*$/.test(name)) {
      if (!listed.has(name)) strays.add(name);
    } else if (ts.isNumericLiteral(node)) {
      if (!ARITHMETIC.includes(node.text)) strays.add(node.text);
    } else if (name !== "settingsSchema") ts.forEachChild(node, visit);
  };
  visit(ts.createSourceFile("rules.ts", text, ts.ScriptTarget.Latest, true));
  return [...strays];
}

test("every number in the shared code is in the rulebook: name a new one, and export it from its package", () => {
  expect(straysIn("const STUN_MS = 300; const cost = (n) => 7 * n + 1;")).toEqual(["STUN_MS", "7"]);
  expect(SHARED_CODE.map((path) => basename(path))).toEqual(expect.arrayContaining(["flight.ts", "walls.ts"]));
  const strays = SHARED_CODE.flatMap((path) =>
    straysIn(readFileSync(join(import.meta.dirname, "../..", path), "utf8"))
      .filter((stray) => !NOT_RULES[basename(path)]?.includes(stray))
      .map((stray) => `${path}: ${stray}`),
  );
  expect(strays).toEqual([]);
});

test("the rulebook has the class table, speeds, limits and settings, and can be sent", () => {
  const rules = rulesWith({ tickRate: 30 });
  expect(rules).toMatchObject({
    "rules.classes.archer.cooldownMs": `${USUAL_TUNING.archer.cooldownMs}`,
    WALK_TILES_PER_S: "4",
    AVATAR_RADIUS_TILES: "0.4",
    KEY_LIMIT: "64",
    MAX_PROXIES: "32",
    "settings.tickRate": "30",
  });
  expect(Rulebook.parse(JSON.parse(JSON.stringify(rules)))).toEqual(rules);
  expect(Object.values(rules).filter((value) => value.includes("[object"))).toEqual([]);
  expect(JSON.stringify(rules).length).toBeLessThan(16_000);
});

test("a changed, missing or extra rule is named, and so is a map that was furnished otherwise", () => {
  const { LINGER_MS, ...rules } = rulesWith();
  expect(describeDifferences(rulesWith(), rulesWith(), "here")).toBeUndefined();
  expect(describeDifferences(rulesWith(), { ...rules, FLIGHT_MS: "1", STUN_MS: "300" }, "here")).toContain(
    `FLIGHT_MS is ${rules.FLIGHT_MS} at the world and 1 here`,
  );
  expect(describeDifferences(rulesWith(), rules, "here")).toContain(`is ${LINGER_MS} at the world and absent here`);
  expect(describeDifferences(rules, { ...rules, STUN_MS: "300" }, "here")).toContain("STUN_MS is absent at the world");
  expect(describeDifferences(rulesWith(), rulesWith({ seed: 2 }), "here")).toContain("map.treasures is #");
  expect(describeDifferences(rules, {}, "here")).toMatch(/; and \d+ more\./);
});

test("a copy of a game that behaves otherwise is told apart by its fingerprint", () => {
  const [first, second] = [1, 2].map((step) => {
    const count = { mayUse: () => true, apply: ({ n }) => ({ n: n + step }) };
    installGame(
      defineGame({
        name: "count",
        state: { n: int },
        rules: () => ({ classes: { one: {} }, spawn: () => ({ n: 0 }), abilities: { count } }),
      }),
    );
    return rulesWith({ rules: "count" });
  });
  expect(describeDifferences(first, second, "here")).toMatch(/^The rules differ: rules.fingerprint is [^;]*$/);
});

test("a game may give its numbers any names", () => {
  const game = createGame({
    mapName: "field",
    mapText: `format: 1\nmap\n${`${".".repeat(32)}\n`.repeat(32)}`,
    settings: {},
  });
  const book = rulebookOf({ ...game, settings: { ...game.settings, tuning: { größe: 2, ["long".repeat(20)]: 1 } } });
  expect(Rulebook.safeParse(book).error).toBeUndefined();
});
