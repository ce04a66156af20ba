/** The build and test steps. Each ends the process if it fails. */
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("..", import.meta.url));

function run(script: string, args: readonly string[], output: "inherit" | "pipe"): void {
  const { status, stdout, stderr } = spawnSync(process.execPath, [script, ...args], {
    cwd: ROOT,
    env: { ...process.env, TURBO_TELEMETRY_DISABLED: "1" },
    stdio: ["ignore", output, output],
    encoding: "utf8",
  });
  if (status === 0) return;
  if (output === "pipe") console.error(stdout + stderr);
  process.exit(status ?? 1);
}

const TURBO = "node_modules/turbo/bin/turbo";

/** Silent unless it fails, so that standard output stays the command's own. */
export function build(...apps: ("web" | "library")[]): void {
  run(TURBO, ["run", "build", ...apps.map((app) => `--filter=@nearfield/${app}`)], "pipe");
}

export function checkSource(): void {
  run(TURBO, ["run", "lint", "types", "imports", "check", "--continue"], "inherit");
}

export function runTests(args: readonly string[]): void {
  run("node_modules/vitest/vitest.mjs", ["run", ...args], "inherit");
}
