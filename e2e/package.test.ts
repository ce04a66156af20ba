/** The package as `npm pack` makes it, installed in an empty folder. The page and the library must be built already. */
import { execFile } from "node:child_process";
import { existsSync, globSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { launchBrowser, openPage, play, sceneOf } from "./browser.ts";
import { playable, ROOT, type Run, run } from "./world.ts";

const folder = mkdtempSync(join(tmpdir(), "nearfield-"));
const COMMAND = join(folder, "node_modules/.bin/nearfield");
/** Leaves the system's own Node first. */
const PATH = process.env.PATH.split(delimiter)
  .filter((entry) => !entry.includes("node_modules"))
  .join(delimiter);
const SYSTEM_AND_PINNED_NODE = ["node", process.execPath];
const env = { ...process.env, PATH };

const json = (...path: string[]) => JSON.parse(readFileSync(join(...path), "utf8"));
const manifest = json(ROOT, "package.json");
const locked = (name: string): string => json(ROOT, "package-lock.json").packages[`node_modules/${name}`].version;

async function output(program: string, line: string, cwd = folder): Promise<string> {
  return (await promisify(execFile)(program, line.split(" "), { cwd, env })).stdout.trim();
}

/** The blocks of one language in the installed guide to the library. */
function examples(language: string): string[] {
  const guide = readFileSync(join(folder, "node_modules/nearfield/docs/library.md"), "utf8");
  return [...guide.matchAll(/^```(\w+)\n(.*?)^```/gms)].flatMap(([, its, code]) => (its === language ? [code] : []));
}

function saveExample(entry: string): string {
  const file = `${entry}.mjs`;
  writeFileSync(
    join(folder, file),
    examples("ts").find((code) => code.includes(`"nearfield/${entry}"`)),
  );
  return file;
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
  await output("npm", `install ${flags} ./nearfield-${manifest.version}.tgz @types/node@${locked("@types/node")}`);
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

test("a game in a file of the user's own plays in a browser, among its bots, and the lab sweeps it", async () => {
  writeFileSync(join(folder, "tag.ts"), readFileSync(join(folder, "node_modules/nearfield/examples/tag.ts")));
  writeFileSync(join(folder, "yard.map"), `format: 1\nmap\n${`${".".repeat(20)}\n`.repeat(14)}`);
  const world = await playable(start("up --json --port 0 --proxies 1 --bots 2 --map yard.map --game tag.ts"));
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const page = await openPage(browser, world.url);
  const errors: Error[] = [];
  page.on("pageerror", (error) => errors.push(error));
  await play(page, "Ada");
  await page.getByLabel("How to play").getByText("Collect coins.").waitFor();
  const seen = async () => (await sceneOf(page)).avatars;
  await expect
    .poll(seen, { timeout: 60_000 })
    .toContainEqual(expect.objectContaining({ bot: true, it: expect.any(Boolean) }));
  expect(errors).toEqual([]);
  await Promise.all([browser.close(), world.stop()]);

  const tiny = "--map yard.map --players 2 --set seconds=1 --set warmupSeconds=1 --modes hybrid --seeds 1";
  await output(COMMAND, `lab compare world ${tiny} --game tag.ts --out tagged`);
  expect(json(folder, "tagged/results.json").cases).toMatchObject([{ scenario: { settings: { rules: "tag" } } }]);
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

test("the guide's client plays in a world, on the system's Node and on the pinned one", async () => {
  writeFileSync(join(folder, "field.map"), `format: 1\nrules: treasure\nmap\n${`${".".repeat(64)}\n`.repeat(16)}`);
  const world = await playable(start("up --json --port 0 --proxies 1 --bots 0 --map field.map"));
  for (const node of SYSTEM_AND_PINNED_NODE) {
    expect(await output(node, `${saveExample("client")} ${world.url}`)).toMatch(/name: 'Ada'.*ended: left$/s);
  }
});

test("the guide's experiment gives the same figures on both", async () => {
  const line = `${saveExample("lab")} node_modules/nearfield/maps/meadow.map`;
  const [system, pinned] = await Promise.all(SYSTEM_AND_PINNED_NODE.map((node) => output(node, line)));
  expect(Number(system.split("\n").at(-1))).toBeGreaterThan(0);
  expect(system).toBe(pinned);
});

test("every entry point resolves inside a checkout too", async () => {
  for (const file of globSync("*.ts", { cwd: join(ROOT, "apps/library/src") })) {
    const count = `import("nearfield/${file.slice(0, -3)}").then(m=>console.log(Object.keys(m).length+""))`;
    expect(Number(await output("node", `-e ${count}`, ROOT)), file).toBeGreaterThan(0);
  }
});

test("the guide's examples and the shipped ones pass a type check, and a wrong call does not", async () => {
  writeFileSync(join(folder, "tsconfig.json"), examples("json")[0]);
  for (const [index, code] of examples("ts").entries()) writeFileSync(join(folder, `example-${index}.ts`), code);
  for (const file of globSync("*.ts", { cwd: join(ROOT, "examples") })) {
    writeFileSync(join(folder, file), readFileSync(join(ROOT, "examples", file)));
  }
  writeFileSync(join(folder, "wrong.ts"), 'import { fetchListing } from "nearfield/client";\nfetchListing(1);');
  const tsc = `${ROOT}/node_modules/typescript/bin/tsc --pretty false`;
  const errors = await output("node", tsc).catch(({ stdout }) => stdout.trim());
  expect(errors.split("\n")).toEqual([expect.stringMatching(/^wrong\.ts\(2,14\): error TS2345/)]);
});

test("an extension outside the installation imports the library", async () => {
  const elsewhere = mkdtempSync(join(tmpdir(), "nearfield-"));
  onTestFinished(() => rmSync(elsewhere, { recursive: true }));
  writeFileSync(
    join(elsewhere, "sites.ts"),
    `import { type Extension, SITES } from "nearfield/lab";
    const create = () => ({ observe() {}, value: () => SITES.sites.length });
    export default { metrics: [{ name: "sites", unit: "count", definition: "Sites", create }] } satisfies Extension;`,
  );
  const tiny = "--map duel --players 2 --set seconds=1 --set warmupSeconds=1";
  const result = await output(COMMAND, `lab run world ${tiny} --set extension=${elsewhere}/sites.ts --json`);
  expect(JSON.parse(result).metrics.sites).toBe(8);
});

test.each(["bench cpu-spread", "bench failover", "forecast"])(
  "node-datachannel is not installed, and %s says how to get it",
  async (line) => {
    expect(existsSync(join(folder, "node_modules/node-datachannel"))).toBe(false);
    const command = start(line);
    expect(await command.ended).toBe(2);
    expect(command.stderr()).toContain(`npm install node-datachannel@${locked("node-datachannel")}`);
  },
);
