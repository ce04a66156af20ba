/** Finds the programs that the tests need beside npm's packages. Run as a script, it installs those that are missing. */
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const BROWSERS = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const MAC_CHROME = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome";
const DEBIAN_PACKAGES = { "redis-server": "redis-server", ip: "iproute2", nft: "nftables" };

function findProgram(name: string): string | undefined {
  const folders = [...(process.env.PATH ?? "").split(delimiter), "/usr/sbin", "/sbin"];
  return folders.map((folder) => join(folder, name)).find((path) => existsSync(path));
}

export function findChromium(): string | undefined {
  const chosen = process.env.NEARFIELD_CHROMIUM;
  const candidates = chosen ? [chosen] : [...BROWSERS.map(findProgram), MAC_CHROME, chromium.executablePath()];
  return candidates.find((path) => path !== undefined && existsSync(path));
}

function attempt(command: string, ...args: string[]): void {
  spawnSync(command, args, { stdio: "inherit", env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } });
}

function fail(message: string): never {
  console.error(`nearfield: ${message}`);
  process.exit(1);
}

function installMissingPackages(): void {
  const packages = Object.entries(DEBIAN_PACKAGES).flatMap(([program, name]) => (findProgram(program) ? [] : [name]));
  if (!findChromium()) packages.push("chromium", "fonts-dejavu-core");
  if (packages.length === 0) return;
  console.error(`Installing ${packages.join(", ")} for the tests...`);
  attempt("apt-get", "update", "-qq");
  attempt("apt-get", "install", "-y", "-qq", "--no-install-recommends", ...packages);
}

/** `ip` and `nft` may stay missing, since the tests that use them need root as well, and say so when they skip. */
function installPrograms(): void {
  const chosen = process.env.NEARFIELD_CHROMIUM;
  if (chosen && !findChromium()) fail(`NEARFIELD_CHROMIUM names no file: ${chosen}`);
  if (process.getuid?.() === 0 && findProgram("apt-get")) installMissingPackages();
  if (!findChromium()) {
    attempt(
      process.execPath,
      join(import.meta.dirname, "../node_modules/playwright-core/cli.js"),
      "install",
      "chromium",
    );
  }
  if (!findChromium()) fail("the tests need Chromium or Chrome. Install one, or set NEARFIELD_CHROMIUM to its path.");
  if (!findProgram("redis-server")) fail("the tests need redis-server on the path. Install Redis.");
}

if (import.meta.main) installPrograms();
