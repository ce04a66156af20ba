/** Finds the browser for the end-to-end tests, or installs one. */
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const MAC_CHROME = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome";

function onPath(name: string): string[] {
  return (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name));
}

export function findChromium(): string | undefined {
  const chosen = process.env.NEARFIELD_CHROMIUM;
  const candidates = chosen ? [chosen] : [...NAMES.flatMap(onPath), MAC_CHROME, chromium.executablePath()];
  return candidates.find((path) => existsSync(path));
}

function attempt(command: string, ...args: string[]): void {
  spawnSync(command, args, { stdio: "inherit", env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } });
}

function fail(message: string): never {
  console.error(`nearfield: ${message}`);
  process.exit(1);
}

export function installChromium(): void {
  if (findChromium()) return;
  if (process.env.NEARFIELD_CHROMIUM) fail(`NEARFIELD_CHROMIUM names no file: ${process.env.NEARFIELD_CHROMIUM}`);
  console.error("Installing Chromium for the browser tests...");
  if (process.getuid?.() === 0 && onPath("apt-get").some((path) => existsSync(path))) {
    attempt("apt-get", "update", "-qq");
    attempt("apt-get", "install", "-y", "-qq", "--no-install-recommends", "chromium", "fonts-dejavu-core");
    if (findChromium()) return;
  }
  attempt(process.execPath, join(import.meta.dirname, "../node_modules/playwright-core/cli.js"), "install", "chromium");
  if (!findChromium()) fail("the tests need Chromium or Chrome. Install one, or set NEARFIELD_CHROMIUM to its path.");
}
