/** Gets from a fresh clone on Node 20 to installed packages and Node 24. JavaScript, since Node 20 strips no types. */
import { spawn, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { constants } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const MODULES = join(ROOT, "node_modules");
const WINDOWS = process.platform === "win32";
const NODE = join(MODULES, "node", "bin", WINDOWS ? "node.exe" : "node");
const INSTALLED_LOCK = join(MODULES, ".installed-lock");
const STDERR = 2;

function fail(message) {
  console.error(`nearfield: ${message}`);
  process.exit(1);
}

function lockHash() {
  return createHash("sha256")
    .update(readFileSync(join(ROOT, "package-lock.json")))
    .digest("hex");
}

function install() {
  if (existsSync(NODE) && existsSync(INSTALLED_LOCK) && readFileSync(INSTALLED_LOCK, "utf8") === lockHash()) return;
  console.error("Installing packages...");
  // `npm ci` empties node_modules first, which would pull it from under a running world.
  const verb = existsSync(MODULES) ? ["install", "--no-save"] : ["ci"];
  const { status } = spawnSync("npm", [...verb, "--include=dev", "--no-audit", "--no-fund", "--loglevel=error"], {
    cwd: ROOT,
    stdio: ["ignore", STDERR, STDERR],
    shell: WINDOWS,
  });
  if (status !== 0) fail("npm could not install the packages.");
  if (!existsSync(NODE)) {
    fail('the "node" package needs its install script. Run "npm rebuild node --ignore-scripts=false" and try again.');
  }
  writeFileSync(INSTALLED_LOCK, lockHash());
}

/** npm signals only the shell that it started, and the shell dies without passing the signal on. */
function stopWithParent() {
  const parent = process.ppid;
  setInterval(() => {
    if (process.ppid !== parent) process.kill(process.pid, "SIGTERM");
  }, 500).unref();
}

function restartOnPinnedNode() {
  const child = spawn(NODE, process.argv.slice(1), { stdio: "inherit" });
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => child.kill(signal));
  child.on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
}

/** Calls `main` on the pinned Node, with the packages installed. Its own output goes to standard error. */
export async function bootstrap(main) {
  if (process.env.npm_lifecycle_event) stopWithParent();
  install();
  const pinned = JSON.parse(readFileSync(join(MODULES, "node", "package.json"), "utf8")).version;
  if (process.versions.node !== pinned && process.execPath !== NODE) return restartOnPinnedNode();
  process.env.PATH = join(MODULES, ".bin") + delimiter + process.env.PATH;
  await main();
}
