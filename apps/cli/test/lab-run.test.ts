import { cp, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { METRICS } from "@nearfield/lab";
import { loadScenario, shippedScenarioNames } from "@nearfield/loaders/load-scenario";
import { InputError } from "@nearfield/world";
import { afterAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { runCommand } from "../src/commands/lab-run.ts";

const ROOT = join(import.meta.dirname, "../../..");
const SHORT = ["--set", "warmupSeconds=3", "--set", "seconds=4"];

const directory = await mkdtemp(join(tmpdir(), "nearfield-lab-"));
const log = vi.spyOn(console, "log").mockImplementation(() => {});
afterAll(() => rm(directory, { recursive: true }));

async function run(...args: string[]): Promise<string> {
  log.mockClear();
  await runCommand().parseAsync(args, { from: "user" });
  return log.mock.calls.join("\n");
}

async function fileWith(name: string, text: string | Uint8Array): Promise<string> {
  await writeFile(join(directory, name), text);
  return join(directory, name);
}

describe("lab run", () => {
  it("prints one JSON value, which runs again to the same result", async () => {
    const options = ["--mode", "server", "--topology", "regional", "--seed", "9", "--players", "6", "--map", "duel"];
    const printed = await run("world", ...options, "--set", "loss=0.05", ...SHORT, "--json");
    const { metrics, scenario, version } = JSON.parse(printed);
    expect(scenario).toMatchObject({ mode: "server", seed: 9, players: 6, map: "duel", network: { loss: 0.05 } });
    expect(version).toMatch(/^\d+\.\d+\.\d+/);
    expect(metrics.turnDelayMeanMs).toBeGreaterThan(metrics.turnDelayLimitMeanMs);
    expect(await run(await fileWith("result.json", printed), "--json")).toBe(printed);
  });

  it("saves a map file's text, so that the result runs again without the file", async () => {
    const map = await fileWith("gone.map", await readFile(join(ROOT, "maps/duel.map")));
    const printed = await run("world", "--players", "2", "--map", map, ...SHORT, "--json");
    const result = await fileWith("own.json", printed);
    await rm(map);
    expect(await run(result, "--json")).toBe(printed);
    expect((await loadScenario(result, { map: "meadow" })).mapName).toBe("meadow");
  });

  it("writes a trace from which the turn delay can be worked out again", async () => {
    const trace = join(directory, "trace.jsonl");
    const { metrics } = JSON.parse(await run("rpgquest", ...SHORT, "--trace", trace, "--json"));
    const events = (await readFile(trace, "utf8"))
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line));
    const delays = events.filter(({ type }) => type === "seen").map(({ delayMs }) => delayMs);
    expect(delays.reduce((sum, delayMs) => sum + delayMs) / delays.length).toBeCloseTo(metrics.turnDelayMeanMs);
  });

  it("runs the worked example from outside the repository", async () => {
    await cp(join(ROOT, "examples"), join(directory, "mine"), { recursive: true });
    const own = await run(join(directory, "mine/first-come.yaml"), "--set", "seconds=30", "--players", "4");
    expect(own).toMatch(/secondProxyShare +0\.\d+ share/);
    const extension = `extension=${join(directory, "mine/first-come.ts")}`;
    const race = await run("race", "--set", extension, "--set", "trials=8", "--players", "8", "--json");
    expect(JSON.parse(race).metrics).toMatchObject({ sameTickContests: 8, farWinShare: 0 });
  });

  it.each([
    [["nowhere"], "one of: chaos"],
    [["world", "--map", "nowhere.map"], "nowhere.map: there is no such file"],
    [["world", "--topology", "ring"], "topology:"],
    [["world", "--players", "0"], "players:"],
    [["world", "--set", "loss=0.1", "--set", "network.loss=0.2"], "network.loss is given twice"],
    [["world", "--set", "loss=0.1", "--set", "network={jitterMs: 2}"], "network.loss is given twice"],
    [["world", "--set", "players=3", "--players", "4"], "players is given twice"],
    [["world", "--set", "los=0.1"], "los: no such key"],
    [["world", "--set", "behaviour=dancer"], '"dancer" is not one of player'],
    [["world", "--set", "extension=nowhere.ts"], "Cannot load the extension"],
    [["race", "--set", "behaviour=fighter"], "behaviour: race scripts its own players"],
    [["world", "--map", join(ROOT, "examples/two-sites.csv")], "two-sites.csv: line 1"],
    [["race", "--players", "7"], "players: a race needs an even number"],
    [["rpgquest", "--set", "variant=first", "--mode", "client"], "sets the mode"],
    [["rpgquest", "--trace", join(directory, "no/such/folder")], "Cannot write the trace"],
  ])("refuses %j", async (args, message) => {
    const refusal = run(...args);
    await expect(refusal).rejects.toThrow(InputError);
    await expect(refusal).rejects.toThrow(message);
  });
});

describe("a scenario file", () => {
  it("ships for each reference workload, under its own name", async () => {
    const names = await shippedScenarioNames();
    expect(names).toEqual(
      expect.arrayContaining(["chaos", "crowd", "figure-2", "race", "rpgquest", "treasure", "world"]),
    );
    for (const name of names) expect((await loadScenario(name)).scenario.name).toBe(name);
  });

  it("finds its map and its matrix beside it, and may be saved as Windows saves it", async () => {
    await fileWith("yard.map", "format: 1\nmap\n....\n....\n");
    await fileWith("sites.csv", ",A,B\r\nA,0,30\r\nB,40,0\r\n");
    const text = "\uFEFF# Mine\r\nmap: yard.map\r\nnetwork:\r\n  matrix: sites.csv  \r\n";
    const { scenario, mapName } = await loadScenario(await fileWith("mine.yml", text));
    expect(mapName).toBe("yard");
    expect(scenario.network.matrix).toEqual({
      sites: ["A", "B"],
      roundTripsMs: [
        [0, 30],
        [40, 0],
      ],
    });
  });

  it("may end its lines with a carriage return alone", async () => {
    const { scenario } = await loadScenario(await fileWith("mac.yaml", "players: 3\rnetwork:\r  loss: 0.1\r"));
    expect(scenario).toMatchObject({ players: 3, network: { loss: 0.1 } });
  });

  it("may be copied from a web page, with its no-break spaces, which stay in its text", async () => {
    const text = "name: a\u00a0b\nnetwork:\n\u00a0\u00a0loss:\u00a00.1\n";
    const { scenario } = await loadScenario(await fileWith("pasted.yaml", text));
    expect(scenario).toMatchObject({ name: "a\u00a0b", network: { loss: 0.1 } });
  });

  it.each([
    ["utf16le", "\uFEFF", 1],
    ["latin1", "Pings\r\n\r", 3],
  ] as const)("is refused with the line and the remedy if its matrix is in %s", async (encoding, start, line) => {
    const matrix = await fileWith("legacy.csv", Buffer.from(`${start},Tromsø,B\nTromsø,0,30\nB,40,0\n`, encoding));
    const message = `legacy.csv: line ${line} is not UTF-8; save it as UTF-8`;
    await expect(loadScenario("world", { matrix })).rejects.toThrow(message);
  });

  it("may have sections whose lines are all commented out", async () => {
    const text =
      "network:\n  # loss: 0.1\nfaults:\ncheats:\nschedule:\n  - atSeconds: 1\n    authority:\n    # pickup: client\n";
    const plain = await loadScenario(await fileWith("plain.yaml", "schedule: [{ atSeconds: 1 }]"));
    expect(await loadScenario(await fileWith("commented.yaml", text))).toEqual(plain);
  });

  it("may name files in the home folder", async () => {
    vi.stubEnv("HOME", join(ROOT, "examples"));
    onTestFinished(() => void vi.unstubAllEnvs());
    const text = "map: ~/../maps/duel.map\nextension: ~/first-come.ts\nnetwork: { matrix: ~/two-sites.csv }";
    const { scenario, mapName } = await loadScenario(await fileWith("home.yaml", text));
    expect([mapName, scenario.network.matrix.sites]).toEqual(["duel", ["Near", "Far"]]);
  });

  it.each([
    ['{ "cases": [], "runs": [] }', /bad.yaml: .*--repeat/],
    ["players: 3\nplayers: 4\n", /bad.yaml: .*line 2/],
    ["network:\n  loss: 10%\n", /bad.yaml: network.loss: /],
    ["network:\n  matrix: nowhere.csv\n", /nowhere.csv: there is no such file/],
    ["", /bad.yaml: scenario: /],
  ])("is refused with the place at fault if it says %j", async (text, message) => {
    await expect(loadScenario(await fileWith("bad.yaml", text))).rejects.toThrow(message);
  });
});

it("docs/lab.md defines every metric", async () => {
  const page = await readFile(join(ROOT, "docs/lab.md"), "utf8");
  expect(METRICS.map(({ name }) => name).filter((name) => !page.includes(`\`${name}\``))).toEqual([]);
});
