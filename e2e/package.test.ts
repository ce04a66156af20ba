/** The package as `npm pack` makes it, installed in an empty folder. The page must be built already. */
import { execFile } from "node:child_process";
import { globSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { playable, ROOT, type Run, run } from "./world.ts";

const folder = mkdtempSync(join(tmpdir(), "nearfield-"));
const COMMAND = join(folder, "node_modules/.bin/nearfield");
/** Leaves the system's own Node first. */
const PATH = process.env.PATH.split(delimiter)
  .filter((entry) => !entry.includes("node_modules"))
  .join(delimiter);
const env = { ...process.env, PATH };

const json = (...path: string[]) => JSON.parse(readFileSync(join(...path), "utf8"));
const manifest = json(ROOT, "package.json");
const locked = (name: string): string => json(ROOT, "package-lock.json").packages[`node_modules/${name}`].version;

async function output(program: string, line: string, cwd = folder): Promise<string> {
  return (await promisify(execFile)(program, line.split(" "), { cwd, env })).stdout.trim();
}

function start(line: string): Run {
  const started = run(COMMAND, line.split(" "), { cwd: folder, env });
  onTestFinished(async () => {
    started.child.kill();
    await started.ended;
  });
  return started;
}

beforeAll(async () => {
  await output("npm", `pack --ignore-scripts --pack-destination ${folder}`, ROOT);
  const flags = `--prefix ${folder} --prefer-offline --no-audit --no-fund --loglevel=error`;
  await output("npm", `install ${flags} ./nearfield-${manifest.version}.tgz`);
}, 300_000);

afterAll(() => rmSync(folder, { recursive: true }));

test("the package asks for all that its workspaces need, and gets the locked versions", () => {
  const needed = globSync("{apps,libs}/*/package.json", { cwd: ROOT, exclude: ["apps/web"] })
    .flatMap((file) => Object.keys(json(ROOT, file).dependencies ?? {}))
    .filter((name) => !name.startsWith("@nearfield/"));
  const colyseus = globSync("@colyseus/*", { cwd: join(folder, "node_modules") });
  const exact = Object.fromEntries(["node", ...needed, ...colyseus].map((name) => [name, locked(name)]));
  expect(manifest.dependencies).toEqual(exact);
  for (const [name, version] of Object.entries(exact)) {
    expect(json(folder, "node_modules", name, "package.json").version, name).toBe(version);
  }
});

test("--version loads every command, and prints the version", async () => {
  expect(await output(COMMAND, "--version")).toBe(manifest.version);
});

test("up serves the page, and its child processes join", async () => {
  const world = await playable(start("up --json --port 0 --proxies 1 --bots 0"));
  expect(world.proxies).toHaveLength(1);
  const [, script] = /src="([^"]+\.js)"/.exec(await (await fetch(world.url)).text());
  expect((await fetch(new URL(script, world.url))).headers.get("content-type")).toContain("javascript");
  world.child.kill();
  expect(await world.ended).toBe(0);
  expect(world.stderr()).not.toContain("Warning");
});

test("a server and a proxy carry a player, and end with a command that is killed", async () => {
  writeFileSync(join(folder, "token"), await output(COMMAND, "token issue home --state state"), { mode: 0o600 });
  const ports = "--host 127.0.0.1 --port 0 --admin-port 0";
  const server = await playable(start(`server --json --state state --map duel ${ports}`));
  const proxy = start(`proxy --world ${server.url} --token-file token ${ports}`);
  await expect.poll(proxy.stderr, { timeout: 60_000 }).toContain("joined the world");
  expect(await output(COMMAND, `doctor ${server.url} --host 127.0.0.1 --timeout 30`)).toContain("home (proxy 0) works");
  server.child.kill("SIGKILL");
  await server.ended;
  await expect(fetch(server.url)).rejects.toThrow();
});

test("the lab sweeps a shipped scenario in worker threads", async () => {
  const tiny = "--map duel --players 4 --set seconds=1 --set warmupSeconds=1 --modes hybrid --seeds 2 --jobs 2";
  await output(COMMAND, `lab compare world ${tiny} --out sweep`);
  expect(json(folder, "sweep/results.json").runs).toMatchObject([{ seed: 1 }, { seed: 2 }]);
});
