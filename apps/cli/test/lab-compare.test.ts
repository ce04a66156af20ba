import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { type PlanOptions, planSweep } from "@nearfield/sweeps/plan";
import type { withSummary } from "@nearfield/sweeps/result-files";
import { readResults } from "@nearfield/sweeps/results";
import { InputError } from "@nearfield/world";
import { parseHTML } from "linkedom";
import Papa from "papaparse";
import { afterAll, beforeAll, expect, test } from "vitest";

type Saved = ReturnType<typeof withSummary>;

const MAIN = join(import.meta.dirname, "../src/main.ts");
const NAME = '=1+1,"</title><script>alert(1)</script>';
const SCENARIO = {
  name: NAME,
  map: "./yard.map",
  behaviour: "wanderer",
  players: 4,
  warmupSeconds: 3,
  seconds: 3,
  settings: { rules: "treasure", servers: 1 },
  network: { proxySites: ["Frankfurt", "London"] },
};
const YARD = ["format: 1", "map", "S..........S", ...Array(5).fill("............"), "S....$.....S"].join("\n");

const folder = mkdtempSync(join(tmpdir(), "nearfield-"));
const scenarioFile = join(folder, "scenario.json");
const read = (file: string): string => readFileSync(join(folder, file), "utf8");
const saved = (out: string): Saved => JSON.parse(read(`${out}/results.json`));
const rowsOf = (file: string) =>
  Papa.parse<Record<string, string>>(read(file), { header: true, skipEmptyLines: true }).data;

function start(...args: string[]): ChildProcess {
  return spawn(process.execPath, [MAIN, "lab", ...args], { cwd: folder });
}

async function ending(child: ChildProcess): Promise<{ status: number; stdout: string; stderr: string }> {
  const [stdout = "", stderr = ""] = await Promise.all(
    [child.stdout, child.stderr].map((stream) => text(stream ?? [])),
  );
  return { status: child.exitCode ?? (await once(child, "exit"))[0], stdout, stderr };
}

const lab = (...args: string[]) => ending(start(...args));

let first: Awaited<ReturnType<typeof lab>>;

beforeAll(async () => {
  writeFileSync(scenarioFile, JSON.stringify(SCENARIO));
  writeFileSync(join(folder, "yard.map"), YARD);
  const sweep = ["--modes", "server,hybrid", "--vary", "extraServerMs=0,100", "--seeds", "3"];
  first = await lab("compare", scenarioFile, ...sweep, "--jobs", "2", "--out", "first", "--trace", "--json");
});
afterAll(() => rmSync(folder, { recursive: true }));

test("a sweep prints one JSON value, with differences paired at the same seed and parameters", () => {
  expect(first.status, first.stderr).toBe(0);
  const { complete, runs, summary }: Saved = JSON.parse(first.stdout);
  expect(complete).toBe(true);
  expect(runs).toHaveLength(12);
  const delays = (index: number) =>
    runs.filter((run) => run.case === index).map((run) => Number(run.metrics.turnDelayMeanMs));
  const gains = delays(3).map((delayMs, at) => delayMs - (delays(2)[at] as number));
  const row = summary.find(({ metric, case: index }) => metric === "turnDelayMeanMs" && index === 3);
  expect(row).toMatchObject({ mode: "hybrid", parameters: { "network.extraServerMs": 100 }, against: 2, n: 3 });
  expect(row?.difference?.mean).toBeCloseTo(gains.reduce((sum, gain) => sum + gain) / 3, 9);
  expect(row?.difference?.high).toBeLessThan(-100);
  expect(first.stderr).toContain("12/12 runs");
});

test("the CSV files hold the same numbers, and no text that a spreadsheet would run", () => {
  const { runs, version } = saved("first");
  const rows = rowsOf("first/runs.csv");
  expect(rows.map((row) => Number(row.turnDelayMeanMs))).toEqual(runs.map((run) => run.metrics.turnDelayMeanMs));
  expect(rows[11]).toMatchObject({ version, scenario: `'${NAME}`, seed: "3", "network.extraServerMs": "100" });
  const paired = rowsOf("first/summary.csv").find(({ against }) => against !== "");
  expect(paired?.difference).toMatch(/^-\d/);
  expect(rowsOf("first/settings.csv")).toContainEqual({ case: "3", setting: "network.lastMileMs", value: "10" });
});

test("a trace holds the events behind a run's metrics", () => {
  const events = read("first/traces/case-3-seed-3.jsonl")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(events.filter(({ type }) => type === "seen")).toHaveLength(Number(saved("first").runs[11]?.metrics.turnsSeen));
});

test("a record alone repeats a sweep on any number of threads, and a changed result is reported", async () => {
  const record = saved("first");
  const altered = structuredClone(record);
  Object.assign(altered.runs[1]?.metrics ?? {}, { pickups: 999 });
  for (const { scenario } of altered.cases) scenario.map = "/no/such.map";
  writeFileSync(join(folder, "altered.json"), JSON.stringify(altered));
  const { status, stdout, stderr } = await lab("compare", "altered.json", "--repeat", "--jobs", "1", "--out", "again");
  expect(saved("again").runs).toEqual(record.runs);
  expect(stdout).toMatch(/Differences from server[\s\S]*turnDelayMeanMs.*-\d.* ± /);
  expect(stderr.match(/^Metrics differ.*/gm)).toEqual([
    expect.stringMatching(/server, network.extraServerMs=0: seed 2$/),
  ]);
  expect(status).toBe(1);
});

test("a policy in a folder from npm init is set against the built-in one, and repeats after it has moved", async () => {
  mkdirSync(join(folder, "study"));
  writeFileSync(join(folder, "study/package.json"), '{ "type": "commonjs" }');
  writeFileSync(join(folder, "study/lavish.ts"), "export default { policy: { leaseTicks: (): number => 100 } };");
  const sweep = ["--modes", "hybrid", "--seeds", "1", "--players", "1", "--vary", "extension=null,study/lavish.ts"];
  const { status, stderr } = await lab("compare", scenarioFile, ...sweep, "--jobs", "1", "--out", "own");
  expect(status, stderr).toBe(0);
  expect(saved("own").runs.map(({ metrics }) => metrics.clientAuthorityShare === 0)).toEqual([true, false]);

  renameSync(join(folder, "study"), join(folder, "moved"));
  const again = await lab("compare", "own", "--repeat", "--extensions", "moved", "--jobs", "1");
  expect(again).toMatchObject({ status: 0, stderr: expect.stringContaining("gave the same metrics") });
});

test("earlier results are not overwritten", async () => {
  const before = read("first/results.json");
  const { status, stdout, stderr } = await lab("compare", scenarioFile, "--out", "first", "--json");
  expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
  expect(stderr).toContain("first is not empty");
  expect(read("first/results.json")).toBe(before);
});

test("a failure and a violation name their seeds, Ctrl-C keeps what has finished, and --resume does the rest", async () => {
  const extension = (body: string): void =>
    writeFileSync(
      join(folder, "faulty.mjs"),
      `import { writeFileSync } from "node:fs";
       export default { behaviours: { faulty: ({ game, controls }) => ({ nowMs }) => {
         const { seed } = game.settings;
         ${body}
         return 500;
       } } };`,
    );
  extension(`if (seed === 2) throw new Error("out of ideas");
    if (seed === 3) controls.player.self.track.locate = (tick, out) => Object.assign(out, { x: 2, y: 2 });
    if (seed === 4) for (writeFileSync("hanging", ""); ; );`);
  const faulty = ["--set", "extension=faulty.mjs", "--set", "behaviour=faulty", "--set", "quietSeconds=8"];
  const child = start("compare", scenarioFile, ...faulty, "--modes", "hybrid", "--jobs", "1", "--out", "cut");
  const ended = ending(child);
  try {
    await expect.poll(() => existsSync(join(folder, "hanging")), { timeout: 50_000 }).toBe(true);
  } finally {
    child.kill("SIGINT");
  }
  const { status, stderr } = await ended;
  expect(status).toBe(130);
  expect(stderr).toMatch(/Failure in hybrid: seed 2: Error: out of ideas/);
  expect(stderr).toMatch(/Violation in hybrid: seed 3, at/);
  expect(saved("cut")).toMatchObject({ complete: false, runs: [{ seed: 1 }, { seed: 2, metrics: {} }, { seed: 3 }] });

  extension("");
  const resumed = await lab("compare", "cut", "--resume", "--jobs", "1");
  expect(resumed.stderr).toContain("Violations in hybrid: seed 3\n");
  expect(resumed.status).toBe(1);
  expect(saved("cut").complete).toBe(true);
});

test.each<[PlanOptions, RegExp]>([
  [{ modes: "server,peer" }, /mode: "peer" is not one of/],
  [{ modes: "server,server" }, /server is given twice/],
  [{ vary: ["lag=1,2"] }, /lag: no such key/],
  [{ vary: ["loss=0,2"] }, /network.loss: Too big/],
  [{ vary: ["loss=0,05"] }, /write 0,05 with a point/],
  [{ vary: ["loss"] }, /expected key=value/],
  [{ vary: ["loss=0,0.1"], set: ["network.loss=0"] }, /network.loss is given twice/],
  [{ vary: ["behaviour=wanderer,dancer"] }, /"dancer" is not one of/],
  [{ vary: ["seed=1,2"] }, /--seeds/],
  [{ seeds: "0" }, /expected a count/],
  [{ seeds: "9-3" }, /expected a count/],
  [{ seeds: "1-5,3" }, /seed 3 is given twice/],
  [{ seeds: "1-4000000000" }, /the limit is/],
  [{ modes: "hybrid,client", baseline: "server" }, /"server" is not one of hybrid, client/],
])("%j is refused before any run", async (options, message) => {
  const planning = planSweep(scenarioFile, options);
  await expect(planning).rejects.toThrow(InputError);
  await expect(planning).rejects.toThrow(message);
});

test("variants are compared as modes are, and a single mode with its first case", async () => {
  const variants = await planSweep("rpgquest", { vary: ["variant=first,third", "loss=0,0.1"], baseline: "third" });
  expect(variants.cases.map(({ mode, against }) => [mode, against])).toEqual([
    ["server", 1],
    ["client", null],
    ["server", 3],
    ["client", null],
  ]);
  const single = await planSweep(scenarioFile, { modes: "hybrid", vary: ["players=2,4,6"], seeds: "7,20-21" });
  expect(single.cases.map(({ against }) => against)).toEqual([null, 0, 0]);
  expect(single.seeds).toEqual([7, 20, 21]);
});

test("the report is one page that loads nothing, with a user's text as text and an SVG for each figure", async () => {
  expect((await lab("report", "first")).status).toBe(0);
  const { document } = parseHTML(read("first/report.html"));
  expect(document.querySelector("h1").textContent).toBe(NAME);
  expect(document.querySelectorAll("script, link, [src]:not([src^=data]), [href]:not([href^=data])")).toHaveLength(0);
  const link = document.querySelector('a[download="turnDelayMeanMs.svg"]').getAttribute("href");
  const svg = Buffer.from(link.split(",")[1], "base64").toString();
  for (const part of ["http://www.w3.org/2000/svg", "Turn delay (ms)", "to the server (ms)", ">hybrid<"]) {
    expect(svg).toContain(part);
  }
  expect(await lab("report", "first")).toMatchObject({ status: 2, stderr: expect.stringContaining("--force") });
});

test("a file that is no record of this format is refused with the cause", async () => {
  writeFileSync(join(folder, "newer.json"), JSON.stringify({ formatVersion: 2 }));
  await expect(readResults(join(folder, "newer.json"))).rejects.toThrow(/has format 2/);
  await expect(readResults(join(folder, "first/runs.csv"))).rejects.toThrow(/Give a folder that "lab compare" wrote/);
  await expect(readResults(scenarioFile)).rejects.toThrow(/formatVersion/);
  await expect(readResults(folder)).rejects.toThrow(/there are no results there/);
});

test.each([
  ["run", []],
  ["compare", ["--modes", "hybrid", "--seeds", "1", "--out", "chatty"]],
])(
  "what an extension logs stays out of the JSON of lab %s",
  async (command, options) => {
    writeFileSync(join(folder, "chatty.mjs"), 'console.log("hello"); export default {};');
    const { stdout, stderr } = await ending(
      start(command, scenarioFile, "--set", "extension=chatty.mjs", ...options, "--json"),
    );
    expect(JSON.parse(stdout)).toHaveProperty("metrics");
    expect(stderr).toContain("hello");
  },
  60_000,
);
