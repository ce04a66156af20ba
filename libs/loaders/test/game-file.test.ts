import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { battle } from "@nearfield/games/battle";
import { afterAll, expect, test } from "vitest";
import { readTuning } from "../src/tuning-file.ts";

const TAG = readFileSync(join(import.meta.dirname, "../../../examples/tag.ts"), "utf8");
const folder = mkdtempSync(join(tmpdir(), "nearfield-"));
afterAll(() => rmSync(folder, { recursive: true }));

function save(name: string, text: string): string {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

test("a game file is installed and made fit for a page, or its fault is named", () => {
  const [tag, copy] = [save("tag.ts", TAG), save("copy.ts", TAG)];
  save("speed.ts", "export const SPEED = 1;");
  const faults: [call: string, argument: unknown, message: RegExp][] = [
    ["loadGame", join(folder, "absent.ts"), /^Cannot read .*absent\.ts.*defineGame/],
    ["loadGame", save("syntax.ts", "const a = 1;\nconst b = ;"), /syntax\.ts, line 2: SyntaxError/],
    ["loadGame", save("my game.ts", "\n\nmissing();"), /my game\.ts, line 3: ReferenceError: missing is not/],
    ["loadGame", save("named.ts", "export const game = 1;"), /named\.ts: it has no default export/],
    ["loadGame", save("bare.ts", 'export default { name: "bare" };'), /bare\.ts: its default export is not a game/],
    ["loadGame", save("two.ts", `import "./speed.ts";\n${TAG}`), /two\.ts: it imports "\.\/speed\.ts".*one file/],
    ["loadGame", save("node.ts", `import "node:fs";\n${TAG}`), /node\.ts: it imports "node:fs"/],
    ["loadGame", save("taken.ts", TAG.replace('name: "tag"', 'name: "battle"')), /taken\.ts: .*a shipped game's/],
    ["loadGame", save("far.ts", TAG.replace(/rangeTiles: [\d.]+/, "rangeTiles: 99")), /far\.ts: .*rangeTiles: must be/],
    ["loadGames", [tag, copy], /tag\.ts and .*copy\.ts both hold a game named "tag"/],
    ["chooseGame", { game: tag, rules: "battle" }, /^--rules battle: the game in .*tag\.ts is "tag"/],
    ["chooseGame", { rules: "chess" }, /"chess" is not installed.*--game FILE/],
  ];
  const calls = [...faults, ["chooseGame", { game: tag, rules: "tag" }], ["pageScriptOf", tag]];
  // Vitest resolves imports by itself, so this needs a process of its own.
  const program = `
    import * as loader from "@nearfield/loaders/game-file";
    import { InputError } from "@nearfield/world";
    for (const [name, argument] of JSON.parse(process.argv[1])) {
      try {
        console.log(JSON.stringify(await loader[name](argument)));
      } catch (error) {
        console.log(JSON.stringify(error instanceof InputError && error.message));
      }
    }`;
  const options = { cwd: import.meta.dirname, encoding: "utf8" } as const;
  const run = spawnSync(process.execPath, ["--input-type=module", "-e", program, JSON.stringify(calls)], options);
  expect(run.stderr).toBe("");
  const answers = run.stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const script = answers.pop();
  expect(answers).toEqual([...faults.map(([, , message]) => expect.stringMatching(message)), "tag"]);
  expect(script).toContain('from "/nearfield-game.js"');
  expect(script).not.toMatch(/interface|nearfield\/game/);
}, 60_000);

test.each([
  ["archer:\n  damage: 40\n", { archer: { damage: 40 } }],
  ['\ufeff{ "format": 1, "archer": { "damage": 40 } }', { archer: { damage: 40 } }],
  ["archer:\r\n  # damage: 40\r\nrespawnMs: 1000\r\n", { respawnMs: 1000 }],
  ["# nothing yet\n", {}],
])("the tuning %j is read", async (text, tuning) => {
  expect(await readTuning(save("tuning.yaml", text), battle)).toEqual(tuning);
});

test.each([
  ["archer: { damge: 40 }", /tuning\.yaml: tuning\.archer: .*damge/],
  ["respawnMs: 1,000", /tuning\.yaml: tuning\.respawnMs: .*expected number/],
  ["archer: { rangeTiles: 99 }", /tuning\.yaml: .*archer\.weapon\.rangeTiles: must be below/],
  ["- 40", /expected names with their values/],
  ["format: 2", /this version reads format 1/],
])("the tuning %j is refused", async (text, message) => {
  await expect(readTuning(save("tuning.yaml", text), battle)).rejects.toThrow(message);
});
