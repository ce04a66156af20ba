import { existsSync } from "node:fs";
import { mkdtemp, readFile, rm, truncate, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readMapText } from "@nearfield/loaders/map-file";
import { InputError } from "@nearfield/world";
import { afterAll, beforeEach, describe, expect, it, vi } from "vitest";
import { mapCommand } from "../src/commands/map.ts";

const BENCHMARK_DIRECTORY = join(import.meta.dirname, "../../../../shared/maps");

const directory = await mkdtemp(join(tmpdir(), "nearfield-map-"));
const log = vi.spyOn(console, "log").mockImplementation(() => {});
beforeEach(() => void log.mockClear());
afterAll(() => rm(directory, { recursive: true }));

async function run(...args: string[]): Promise<string> {
  await mapCommand().parseAsync(args, { from: "user" });
  return log.mock.calls.join("\n");
}

async function fileWith(name: string, text: string): Promise<string> {
  await writeFile(join(directory, name), text);
  return join(directory, name);
}

describe("readMapText", () => {
  it("reads a shipped map by name and any other by path", async () => {
    expect(await readMapText("duel")).toEqual({ name: "duel", text: expect.stringContaining("name: Duel") });
    expect(await readMapText(await fileWith("mine.map", "text"))).toEqual({ name: "mine", text: "text" });
  });

  it("lists the shipped maps when there is no such file", async () => {
    await expect(readMapText("medow")).rejects.toThrow(InputError);
    await expect(readMapText("medow")).rejects.toThrow(
      /medow: there is no such file.*highlands, meadow, orchard, wilds/,
    );
  });

  it("refuses a directory and an oversized file", async () => {
    const huge = await fileWith("huge.map", "");
    await truncate(huge, 20_000_000);
    await expect(readMapText(huge)).rejects.toThrow("too large");
    await expect(readMapText(directory)).rejects.toThrow("it is a directory");
  });
});

describe("map check", () => {
  it("prints size and contents", async () => {
    const file = await fileWith("small.map", "format: 1\nmap\n1..F..\n......\n#~...2\n");
    const report = { width: 6, height: 3, walkableTiles: 16, bases: 2, flags: 1, problems: [] };
    expect(JSON.parse(await run("check", file, "--json"))).toMatchObject(report);
    expect(await run("check", file)).toContain("small: 6×3 tiles");
  });

  it.each([
    ["1.2#F", "line 3, column 5: this flag is unreachable"],
    ["1.2?F", 'line 3, column 4: unknown tile "?"'],
  ])("fails on %s with file, line and column", async (grid, message) => {
    const file = await fileWith("bad.map", `format: 1\nmap\n${grid}\n`);
    await expect(run("check", file)).rejects.toThrow(InputError);
    await expect(run("check", file)).rejects.toThrow(`${file}: ${message}`);
  });
});

describe("map path", () => {
  it("prints a length for each row, and null where there is no path", async () => {
    const map = await fileWith("split.map", "type octile\nheight 2\nwidth 4\nmap\n..@.\n..@.\n");
    const scen = await fileWith("split.scen", "version 1\n0 split 4 2 0 0 1 1 0\n0 split 4 2 0 0 3 0 0\n");
    expect(JSON.parse(await run("path", map, "--scen", scen, "--json"))).toEqual({ lengths: [Math.SQRT2, null] });
  });

  it.for(["Berlin_0_256", "32room_000", "random512-25-0"])("gives every published length of %s", async (name, test) => {
    const map = join(BENCHMARK_DIRECTORY, `${name}.map`);
    test.skip(!existsSync(map), `Moving AI's ${name}.map is not in ${BENCHMARK_DIRECTORY}`);
    const rows = (await readFile(`${map}.scen`, "utf8")).trim().split("\n").slice(1);
    const published = rows.map((row) => Number(row.trim().split(/\s+/).at(-1)));

    const { lengths } = JSON.parse(await run("path", map, "--scen", `${map}.scen`, "--json"));
    expect(lengths).toHaveLength(published.length);
    // Some files give only six significant digits.
    expect(published.filter((length, row) => Math.abs(lengths[row] - length) > 1e-5 * length)).toEqual([]);
  });
});
