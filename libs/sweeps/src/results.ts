/** The record of a sweep: everything needed to run it again, and what each run measured. */
import { stat } from "node:fs/promises";
import { join } from "node:path";
import { readBoundedText } from "@nearfield/loaders/user-file";
import { MODES } from "@nearfield/rules";
import { InputError } from "@nearfield/world";
import { z } from "zod";

export const FORMAT_VERSION = 1;
export const RESULTS_FILE = "results.json";
const MAX_RESULTS_BYTES = 256 * 2 ** 20;

/** One mode, or one variant, with one value of each varied parameter. */
const caseSchema = z.object({
  mode: z.enum(MODES),
  variant: z.string().optional(),
  parameters: z.record(z.string(), z.json()),
  /** With every default filled in. Each run replaces its seed. */
  scenario: z.record(z.string(), z.unknown()),
  /** An index into `maps`, unless the workload draws its own. */
  map: z.int().min(0).nullable(),
  /** The case that this one is paired with. A baseline has none. */
  against: z.int().min(0).nullable(),
});

const runSchema = z.object({
  /** An index into `cases`. */
  case: z.int().min(0),
  seed: z.int().min(0),
  /** Null where the run had nothing to measure. */
  metrics: z.record(z.string(), z.number().nullable()),
  /** The first few; the metric of this name counts them all. */
  violations: z.array(z.string()),
  error: z.string().optional(),
});

const resultsSchema = z
  .object({
    formatVersion: z.literal(FORMAT_VERSION),
    version: z.string(),
    node: z.string(),
    name: z.string(),
    /** What the command line fixed. The cases' scenarios already hold it. */
    overrides: z.record(z.string(), z.unknown()),
    seeds: z.array(z.int().min(0)).min(1),
    metrics: z.array(z.object({ name: z.string(), unit: z.string(), definition: z.string() })),
    cases: z.array(caseSchema).min(1),
    maps: z.array(z.object({ name: z.string(), text: z.string() })),
    runs: z.array(runSchema),
  })
  .refine(
    ({ cases, maps, runs }) =>
      runs.every((run) => cases[run.case]) &&
      cases.every(({ map, against }) => (map === null || maps[map]) && (against === null || cases[against])),
    "a run or a case refers to something that is not there",
  );

export type Case = z.infer<typeof caseSchema>;
export type Run = z.infer<typeof runSchema>;
export type Results = z.infer<typeof resultsSchema>;

export function plannedRuns({ cases, seeds }: Results): number {
  return cases.length * seeds.length;
}

export function finishedRuns({ runs }: Results): Run[] {
  return runs.filter(({ error }) => error === undefined);
}

export function variedKeys({ cases }: Results): string[] {
  return Object.keys(cases[0]?.parameters ?? {});
}

export function textOf(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}

export function describeParameters(parameters: Readonly<Record<string, unknown>>): string {
  return Object.entries(parameters)
    .map(([key, value]) => `${key}=${textOf(value)}`)
    .join(", ");
}

/** What a case is compared as: its variant or, without one, its mode. */
export function armOf({ mode, variant }: Pick<Case, "mode" | "variant">): string {
  return variant ?? mode;
}

export function describeCase(each: Case): string {
  return [armOf(each), describeParameters(each.parameters)].filter(Boolean).join(", ");
}

/** `path` is a results file, or the folder that holds one. */
export async function readResults(path: string): Promise<{ file: string; results: Results }> {
  const advice = `Give a folder that "lab compare" wrote, or its ${RESULTS_FILE}.`;
  const refusal = (reason: string) => new InputError(`Cannot read ${path}: ${reason}. ${advice}`);
  const refuse = (error: NodeJS.ErrnoException): never => {
    throw refusal(error.code === "ENOENT" ? "there are no results there" : error.message);
  };
  const file = (await stat(path).catch(refuse)).isDirectory() ? join(path, RESULTS_FILE) : path;
  const found = await stat(file).catch(refuse);
  if (!found.isFile()) throw refusal("it is not a file");
  if (found.size > MAX_RESULTS_BYTES) throw refusal(`it is too large (over ${MAX_RESULTS_BYTES / 2 ** 20} MiB)`);
  const text = readBoundedText(file, advice, MAX_RESULTS_BYTES);
  const json = await Promise.resolve(text).then(JSON.parse).catch(refuse);
  if (json?.formatVersion > FORMAT_VERSION) {
    throw new InputError(`${file} has format ${json.formatVersion}, and this Nearfield reads up to ${FORMAT_VERSION}.`);
  }
  const { data, error } = resultsSchema.safeParse(json);
  if (data) return { file, results: data };
  const [issue] = error.issues;
  throw refusal(`${issue?.path.join(".") || "its content"}: ${issue?.message}`);
}
