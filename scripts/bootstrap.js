/** Gets from Node 20 to Node 24, in a fresh clone or an installed package. JavaScript, since Node 20 strips no types. */
import { spawn, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { constants } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));
const MODULES = join(ROOT, "node_modules");
const WINDOWS = process.platform === "win32";
const NODE_FILE = join("bin", WINDOWS ? "node.exe" : "node");
const LOCK = join(ROOT, "package-lock.json");
const INSTALLED_LOCK = join(MODULES, ".installed-lock");
const HOOKS = `--disable-warning=ExperimentalWarning --import=${new URL("package-hooks.js", import.meta.url)}`;
const STDERR = 2;

/** npm never packs the lock file. */
export const IN_CHECKOUT = existsSync(LOCK);

function fail(message) {
  console.error(`nearfield: ${message}`);
  process.exit(1);
}

function lockHash() {
  return createHash("sha256").update(readFileSync(LOCK)).digest("hex");
}

function install() {
  const locked = existsSync(INSTALLED_LOCK) && readFileSync(INSTALLED_LOCK, "utf8") === lockHash();
  if (locked && existsSync(join(MODULES, "node", NODE_FILE))) return;
  console.error("Installing packages...");
  // `npm ci` empties node_modules first, which would pull it from under a running world.
  const verb = existsSync(MODULES) ? ["install", "--no-save"] : ["ci"];
  // The first three overrule what an npm that runs this script passes down.
  const flags = ["--include=dev", "--no-global", "--no-dry-run", "--no-audit", "--no-fund", "--loglevel=error"];
  const { status } = spawnSync("npm", [...verb, ...flags], {
    cwd: ROOT,
    stdio: ["ignore", STDERR, STDERR],
    shell: WINDOWS,
  });
  if (status !== 0) fail("npm could not install the packages.");
  writeFileSync(INSTALLED_LOCK, lockHash());
}

/** npm signals only the shell that it started, which dies without passing the signal on. So does a killed parent. */
function stopWithParent() {
  const parent = process.ppid;
  setInterval(() => {
    if (process.ppid !== parent) process.kill(process.pid, "SIGTERM");
  }, 500).unref();
}

function pinnedNode() {
  const manifest = createRequire(import.meta.url).resolve("node/package.json");
  const { version } = JSON.parse(readFileSync(manifest, "utf8"));
  if (process.versions.node === version) return process.execPath;
  const node = join(dirname(manifest), NODE_FILE);
  if (existsSync(node)) return node;
  fail(`the "node" package needs its install script. Run "npm run preinstall" in ${dirname(manifest)} and try again.`);
}

function restartOn(node, options) {
  const env = { ...process.env, NODE_OPTIONS: options, RESTARTED_BY_PID: String(process.pid) };
  const child = spawn(node, process.argv.slice(1), { stdio: "inherit", env });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill(signal));
  child.on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
}

/** Calls `main` on the pinned Node, with the packages installed. Its own output goes to standard error. */
export async function bootstrap(main) {
  const restarted = process.env.RESTARTED_BY_PID === String(process.ppid);
  if (restarted || process.env.npm_lifecycle_event) stopWithParent();
  if (IN_CHECKOUT) install();
  const node = pinnedNode();
  const options = process.env.NODE_OPTIONS ?? "";
  if (!restarted && !IN_CHECKOUT) return restartOn(node, `${options} ${HOOKS}`);
  if (!restarted && node !== process.execPath) return restartOn(node, options);
  process.env.PATH = join(MODULES, ".bin") + delimiter + process.env.PATH;
  await main();
}
