import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { violationsIn } from "../import-rules.ts";

test.each([
  ["libs/rules", 'import { X } from "@nearfield/server-core";', "rules may not import server-core"],
  ["libs/server-core", 'import { battle } from "@nearfield/games/battle";', "server-core may not import games"],
  ["libs/games", 'import { ServerCore } from "@nearfield/server-core";', "games may not import server-core"],
  ["libs/world", 'import type { X } from "@nearfield/rules";', "world may not import rules"],
  ["libs/proxy-core", 'export * from "@nearfield/client-core";', "proxy-core may not import client-core"],
  ["libs/server-core", 'import "@nearfield/runtime";', "server-core may not import runtime"],
  ["libs/lab", 'await import("@nearfield/server");', "lab may not import server"],
  ["apps/proxy", 'type X = import("@nearfield/server").X;', "proxy may not import server"],
  ["apps/supervisor", 'import "@nearfield/cli/program";', "supervisor may not import cli"],
  ["apps/proxy", 'import { RTCPeerConnection } from "werift";', "only libs/rtc may import werift"],
  ["libs/bots", 'import { X } from "../../proxy-core/src/index.ts";', "reaches into another package"],
  ["libs/match-core", 'import { createServer } from "node:net";', 'may not import "node:net"'],
  ["libs/match-core", 'import { WebSocketServer } from "ws";', 'may not import "ws"'],
  ["libs/rules", "const roll = Math.random();", "may not use Math.random"],
  ["libs/client-core", "const now = performance.now();", "may not use performance"],
  ["libs/server-core", "const now = new Date();", "may not use Date"],
  ["libs/proxy-core", "const timers = { setTimeout };", "may not use setTimeout"],
  ["libs/newcomer", "export {};", "does not say what newcomer may import"],
])("%s is refused: %s", (folder, code, message) => {
  expect(violationsIn(`${folder}/src/a.ts`, `// first line\n${code}`)).toMatchObject([
    { message: expect.stringContaining(message) },
  ]);
});

test.each([
  ["libs/rtc", 'import { RTCPeerConnection } from "werift";'],
  ["libs/bots", 'import { ClientCore } from "@nearfield/client-core";'],
  ["apps/cli", 'import { startProxy } from "@nearfield/proxy";'],
  ["apps/proxy", 'import "node:http"; const now = Date.now();'],
  ["libs/rules", '// Not Date.now()\nconst text = "Math.random"; queue.process({ fetch: 1 });'],
])("%s is allowed: %s", (folder, code) => {
  expect(violationsIn(`${folder}/src/a.ts`, code)).toEqual([]);
});

test("a component's script is checked, and its markup is not", () => {
  const component = '<p>import "werift"</p>\n<script lang="ts">\nimport "@nearfield/server";\n</script>';
  expect(violationsIn("apps/web/src/A.svelte", component)).toEqual([{ line: 3, message: "web may not import server" }]);
});

test("the command fails on a tree that breaks a rule, naming file and line", () => {
  const root = mkdtempSync(join(tmpdir(), "nearfield-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  mkdirSync(join(root, "libs/rules/src"), { recursive: true });
  writeFileSync(join(root, "libs/rules/src/dice.ts"), "\nexport const roll = Math.random();\n");
  const script = join(import.meta.dirname, "../check-imports.ts");
  const { status, stderr } = spawnSync(process.execPath, [script], { cwd: root, encoding: "utf8" });
  expect(stderr).toContain("libs/rules/src/dice.ts:2:");
  expect(status).toBe(1);
});
