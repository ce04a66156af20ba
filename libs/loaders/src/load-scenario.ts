import { readdir } from "node:fs/promises";
import { dirname, join, parse } from "node:path";
import { type Extension, fullKey, parseDelayMatrix, parseScenario, type Scenario, withOverrides } from "@nearfield/lab";
import { pathFrom } from "@nearfield/runtime/text-file";
import { parseYaml } from "@nearfield/runtime/yaml";
import { InputError, parseMap } from "@nearfield/world";
import { z } from "zod";
import { withoutEmptySections } from "./empty-sections.ts";
import { loadExtension } from "./load-extension.ts";
import { readMapText, shippedMapNames } from "./map-file.ts";
import { blaming, readBoundedText } from "./user-file.ts";

const SHIPPED_DIRECTORY = join(import.meta.dirname, "../../../scenarios");

/** A scenario whose paths are absolute and whose matrix is inline, and all that an `Experiment` needs beside it. */
export interface LoadedScenario extends ScenarioFiles {
  readonly scenario: Scenario;
  /** From a saved result. It stands in for the map's file, which may have moved or changed since. */
  readonly savedMap: SavedMap | undefined;
}

interface ScenarioFiles {
  readonly mapName: string | undefined;
  readonly mapText: string | undefined;
  readonly extension: Extension | undefined;
}

const namesMatrixFile = z.looseObject({ network: z.looseObject({ matrix: z.string() }) });
const mapSchema = z.object({ name: z.string(), text: z.string() });
const savedResult = z.object({ metrics: z.object({}), scenario: z.looseObject({}), map: mapSchema.optional() });
const savedSweep = z.object({ cases: z.array(z.unknown()), runs: z.array(z.unknown()) });

type SavedMap = z.infer<typeof mapSchema>;

export async function shippedScenarioNames(): Promise<string[]> {
  const files = (await readdir(SHIPPED_DIRECTORY)).map((file) => parse(file));
  return files.flatMap(({ ext, name }) => (ext === ".yaml" ? [name] : [])).sort();
}

async function readMatrix(file: string): Promise<unknown> {
  const text = readBoundedText(file, "network.matrix takes a CSV file of delays between sites.");
  const { sites, roundTripsMs } = await blaming(file, () => parseDelayMatrix(text));
  return { sites, roundTripsMs };
}

async function withPathsFrom(directory: string, scenario: Scenario): Promise<Scenario> {
  const { map, extension } = scenario;
  const isFile = map !== undefined && !(await shippedMapNames()).includes(map.toLowerCase());
  return withOverrides(scenario, {
    map: isFile ? pathFrom(directory, map) : undefined,
    extension: extension && pathFrom(directory, extension),
  });
}

async function readSource(nameOrFile: string): Promise<{ scenario: Scenario; map: SavedMap | undefined }> {
  const shipped = await shippedScenarioNames();
  const name = shipped.find((candidate) => candidate === nameOrFile.toLowerCase());
  const file = name ? join(SHIPPED_DIRECTORY, `${name}.yaml`) : nameOrFile;
  const text = readBoundedText(file, `Give a scenario file, or one of: ${shipped.join(", ")}.`);
  return blaming(file, async () => {
    const written = parseYaml(text);
    if (savedSweep.safeParse(written).success) {
      throw new InputError('this is the record of a sweep. To run it again, give it to "lab compare --repeat".');
    }
    const saved = savedResult.safeParse(written).data;
    let value = withoutEmptySections(saved?.scenario ?? written);
    const { data } = namesMatrixFile.safeParse(value);
    if (data) {
      const matrix = await readMatrix(pathFrom(dirname(file), data.network.matrix));
      value = { ...data, network: { ...data.network, matrix } };
    }
    return { scenario: await withPathsFrom(dirname(file), parseScenario(value)), map: saved?.map };
  });
}

export async function readScenario(nameOrFile: string): Promise<Scenario> {
  return (await readSource(nameOrFile)).scenario;
}

/** As `withOverrides`, but `network.matrix` may name a CSV file. Paths count from the working directory. */
export async function overrideScenario(
  scenario: Scenario,
  overrides: Readonly<Record<string, unknown>>,
): Promise<Scenario> {
  const values = new Map(Object.entries(overrides));
  for (const [key, value] of values) {
    if (fullKey(key) === "network.matrix" && typeof value === "string") values.set(key, await readMatrix(value));
  }
  return withPathsFrom(".", withOverrides(scenario, Object.fromEntries(values)));
}

/** Reads the map, unless a result has `saved` it, and runs the extension module that a scenario names. */
export async function loadFiles({ map, extension }: Scenario, saved?: SavedMap): Promise<ScenarioFiles> {
  const read = map === undefined ? undefined : (saved ?? (await readMapText(map)));
  // A scenario has several files, and a line number alone would not say which one is at fault.
  if (map && read) await blaming(map, () => parseMap(read.text, read.name));
  return {
    mapName: read?.name,
    mapText: read?.text,
    extension: await loadExtension(extension),
  };
}

/** Reads a shipped scenario by name, or a scenario file or a saved result by path. Its paths count from the file. */
export async function loadScenario(
  nameOrFile: string,
  overrides: Readonly<Record<string, unknown>> = {},
): Promise<LoadedScenario> {
  const source = await readSource(nameOrFile);
  const scenario = await overrideScenario(source.scenario, overrides);
  const savedMap = overrides.map === undefined ? source.map : undefined;
  return { scenario, savedMap, ...(await loadFiles(scenario, savedMap)) };
}
