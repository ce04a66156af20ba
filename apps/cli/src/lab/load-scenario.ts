import { readdir } from "node:fs/promises";
import { dirname, join, parse, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import {
  checkExtension,
  type Extension,
  fullKey,
  parseDelayMatrix,
  parseScenario,
  type Scenario,
  withOverrides,
} from "@nearfield/lab";
import { InputError, parseMap } from "@nearfield/world";
import { parseDocument } from "yaml";
import { z } from "zod";
import { readBoundedText, readMapText, shippedMapNames } from "../map-file.ts";

const SHIPPED_DIRECTORY = join(import.meta.dirname, "../../../../scenarios");

/** A scenario whose paths are absolute and whose matrix is inline, and all that an `Experiment` needs beside it. */
export interface LoadedScenario extends ScenarioFiles {
  readonly scenario: Scenario;
}

export interface ScenarioFiles {
  readonly mapName: string | undefined;
  readonly mapText: string | undefined;
  readonly extension: Extension | undefined;
}

const namesMatrixFile = z.looseObject({ network: z.looseObject({ matrix: z.string() }) });
const savedResult = z.object({ metrics: z.object({}), scenario: z.looseObject({}) });
const savedSweep = z.object({ cases: z.array(z.unknown()), runs: z.array(z.unknown()) });

export async function shippedScenarioNames(): Promise<string[]> {
  const files = (await readdir(SHIPPED_DIRECTORY)).map((file) => parse(file));
  return files.flatMap(({ ext, name }) => (ext === ".yaml" ? [name] : [])).sort();
}

/** Reads YAML, and so JSON too. */
export function parseYaml(text: string): unknown {
  // YAML allows a lone CR to end a line, and the parser does not.
  const document = parseDocument(text.replace(/\r\n?/g, "\n"));
  const [fault] = [...document.errors, ...document.warnings];
  if (fault) throw new InputError(fault.message.trimEnd());
  try {
    return document.toJS();
  } catch (error) {
    throw new InputError((error as Error).message);
  }
}

async function blaming<Result>(file: string, read: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await read();
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${file}: ${error.message}`, { cause: error }) : error;
  }
}

async function readMatrix(file: string): Promise<unknown> {
  const text = await readBoundedText(file, "network.matrix takes a CSV file of round trips in ms.");
  const { sites, roundTripsMs } = await blaming(file, () => parseDelayMatrix(text));
  return { sites, roundTripsMs };
}

async function importExtension(file: string): Promise<Extension> {
  const module = await import(pathToFileURL(file).href).catch((error: Error) => {
    throw new InputError(`Cannot load the extension ${file}: ${error.message}`, { cause: error });
  });
  return blaming(file, () => checkExtension(module.default));
}

async function withPathsFrom(directory: string, scenario: Scenario): Promise<Scenario> {
  const { map, extension } = scenario;
  const isFile = map !== undefined && !(await shippedMapNames()).includes(map.toLowerCase());
  return withOverrides(scenario, {
    map: isFile ? resolve(directory, map) : undefined,
    extension: extension && resolve(directory, extension),
  });
}

export async function readScenario(nameOrFile: string): Promise<Scenario> {
  const shipped = await shippedScenarioNames();
  const name = shipped.find((candidate) => candidate === nameOrFile.toLowerCase());
  const file = name ? join(SHIPPED_DIRECTORY, `${name}.yaml`) : nameOrFile;
  const text = await readBoundedText(file, `Give a scenario file, or one of: ${shipped.join(", ")}.`);
  return blaming(file, async () => {
    const written = parseYaml(text);
    if (savedSweep.safeParse(written).success) {
      throw new InputError('this is the record of a sweep. To run it again, give it to "lab compare --repeat".');
    }
    let value = savedResult.safeParse(written).data?.scenario ?? written;
    const { data } = namesMatrixFile.safeParse(value);
    if (data) {
      const matrix = await readMatrix(resolve(dirname(file), data.network.matrix));
      value = { ...data, network: { ...data.network, matrix } };
    }
    return withPathsFrom(dirname(file), parseScenario(value));
  });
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

/** Reads the map and runs the extension module that a scenario names. */
export async function loadFiles({ map, extension }: Scenario): Promise<ScenarioFiles> {
  const read = map === undefined ? undefined : await readMapText(map);
  // A scenario has several files, and a line number alone would not say which one is at fault.
  if (map && read) await blaming(map, () => parseMap(read.text, read.name));
  return {
    mapName: read?.name,
    mapText: read?.text,
    extension: extension === undefined ? undefined : await importExtension(extension),
  };
}

/** Reads a shipped scenario by name, or a scenario file or a saved result by path. Its paths count from the file. */
export async function loadScenario(
  nameOrFile: string,
  overrides: Readonly<Record<string, unknown>> = {},
): Promise<LoadedScenario> {
  const scenario = await overrideScenario(await readScenario(nameOrFile), overrides);
  return { scenario, ...(await loadFiles(scenario)) };
}
