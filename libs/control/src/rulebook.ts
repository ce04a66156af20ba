/**
 * All that a world and a proxy must agree on, as data, so that a difference can be named.
 *
 * No list of it is kept. A core may import only from `rules`, `world` and `protocol`, so a number that two cores share
 * is exported by one of those, and every constant that they export is taken.
 */
import { createHash } from "node:crypto";
import * as protocol from "@nearfield/protocol";
import type { Game } from "@nearfield/rules";
import * as rules from "@nearfield/rules";
import * as world from "@nearfield/world";
import { z } from "zod";
import * as notices from "./notices.ts";
import * as relayed from "./relayed.ts";
import * as rooms from "./rooms.ts";

/** Answers with a `RulesReport`, to anybody. */
export const RULES_PATH = "/api/rules";

const CONSTANT = /^[A-Z][A-Z\d_]*$/;
/** Fit for a log or a terminal, whoever sent it. */
const PLAIN = /^[ -~]{1,64}$/;
const MOST_NAMED = 8;

/** Values as text, by names such as `rules.classes.archer.cooldownMs`. */
export const Rulebook = z.record(z.string().regex(PLAIN), z.string().regex(PLAIN));
export type Rulebook = z.infer<typeof Rulebook>;

export interface RefusedProxy {
  readonly id: number;
  readonly name: string;
  readonly reason: "missing-game" | "other-rules" | "token-in-use";
  readonly message: string;
}

/** A proxy that serves through the relay only, since the world does not list the URL that it gave. */
export type WithheldUrl = Omit<RefusedProxy, "reason">;

export interface RulesReport {
  readonly rules: Rulebook;
  readonly refused: readonly RefusedProxy[];
  readonly withheldUrls: readonly WithheldUrl[];
}

function digestOf(data: string | Uint8Array): string {
  return `#${createHash("sha256").update(data).digest("hex").slice(0, 16)}`;
}

function entriesOf(name: string, value: unknown): [string, string][] {
  if (typeof value === "function" || value === undefined) return [];
  if (value instanceof Object && Object.getPrototypeOf(value) === Object.prototype) {
    return Object.entries(value).flatMap(([key, part]) => entriesOf(`${name}.${key}`, part));
  }
  if (value instanceof Uint8Array) return [[name, digestOf(value)]];
  const isCollection = value instanceof Object && Symbol.iterator in value;
  const text = isCollection ? JSON.stringify([...(value as Iterable<unknown>)]) : String(value);
  return [[name, PLAIN.test(text) ? text : digestOf(text)]];
}

/** Those that need no game. */
export const CONSTANTS: Rulebook = Object.fromEntries(
  [rules, world, protocol, rooms, notices, relayed]
    .flatMap((module) => Object.entries(module))
    .flatMap(([name, value]) => (CONSTANT.test(name) ? entriesOf(name, value) : [])),
);

/** Each side fills in the settings and furnishes the map for itself, so the results are compared too. */
export function rulebookOf({
  // It is passed on as written, under names that need not be plain. What it comes to is in the rules.
  settings: { tuning, ...settings },
  map: { name, settings: asked, ...map },
  owners,
  items,
  rules: { classes, abilities, ...numbers },
}: Game): Rulebook {
  const rules = {
    ...numbers,
    classes: Object.fromEntries(classes.map(({ name, weapon }) => [name, weapon])),
    abilities: abilities.map(({ name }) => name),
  };
  const built = Object.entries({ settings, rules, map, owners, items }).flatMap(([part, value]) =>
    entriesOf(part, value),
  );
  return { ...CONSTANTS, ...Object.fromEntries(built) };
}

/** Nothing if they agree. `where` says whose `others` are, as in "at the proxy". */
export function describeDifferences(worlds: Rulebook, others: Rulebook, where: string): string | undefined {
  const [ours, theirs] = [new Map(Object.entries(worlds)), new Map(Object.entries(others))];
  const names = [...new Set([...ours.keys(), ...theirs.keys()])].filter((name) => ours.get(name) !== theirs.get(name));
  if (names.length === 0) return undefined;
  const named = names
    .slice(0, MOST_NAMED)
    .map(
      (name) => `${name} is ${ours.get(name) ?? "absent"} at the world and ${theirs.get(name) ?? "absent"} ${where}`,
    );
  if (names.length > MOST_NAMED) named.push(`and ${names.length - MOST_NAMED} more`);
  return `The rules differ: ${named.join("; ")}. Run the same build of Nearfield for both.`;
}

/** `who` lacks it, as in "the proxy". */
export function describeMissingGame(game: string, who: string): string {
  return `The world plays the game ${JSON.stringify(game)}, which ${who} has not installed. Get its file from the world's host, and give it by --game FILE.`;
}

/** A program that plays by other rules than the world's earns strikes, however honest it is. */
export class OtherRules extends world.InputError {}

/** Throws `OtherRules` unless this program would play `game` as the world does. */
export async function checkRules(worldUrl: string, game: Game): Promise<RulesReport> {
  const response = await fetch(worldUrl + RULES_PATH, { signal: AbortSignal.timeout(10_000) });
  if (!response.ok) throw new Error(`${worldUrl} answered ${response.status}`);
  const report = (await response.json()) as RulesReport;
  const differences = describeDifferences(Rulebook.parse(report.rules), rulebookOf(game), "in this program");
  if (differences) throw new OtherRules(differences);
  return report;
}
