/** Says what is wrong with a scenario in terms of what its author wrote. */
import type { z } from "zod";

const VALUE_LIMIT = 40;

function spellingOf(key: string): string {
  return key.replace(/[\s_-]/g, "").toLowerCase();
}

function unknownKey(path: readonly PropertyKey[], key: string, knownKeys: readonly string[]): string {
  const place = [...path, key].join(".");
  // Inside braces, YAML reads "loss: 0,05" as two entries.
  if (/^\d+$/.test(key)) return `${place}: no such key (if it follows a decimal comma, write a point)`;
  const meant = knownKeys.find((known) => spellingOf(known.split(".").at(-1) ?? "") === spellingOf(key));
  return `${place}: no such key${meant ? ` (there is ${meant})` : ""}`;
}

function adviceFor(expected: string, input: unknown): string {
  if (expected === "string" && typeof input !== "object") return "put it in quotes";
  if (expected === "array") return "put it in [brackets]";
  if (expected === "boolean") return "write true or false";
  if (expected !== "number" || typeof input !== "string") return "";
  return input.endsWith("%") ? "a share is from 0 to 1" : "write it with a decimal point, and no unit or quotes";
}

function reasonOf(issue: z.core.$ZodIssue): string {
  const { input } = issue;
  if (input === null) return "it is empty";
  if (input === undefined || typeof input === "object") return issue.message;
  const written = typeof input === "string" ? JSON.stringify(input.slice(0, VALUE_LIMIT)) : `${input}`;
  if (issue.code === "invalid_value" && issue.values.length > 1) {
    return `${written} is not one of ${issue.values.join(", ")}`;
  }
  if (issue.code !== "invalid_type") return issue.message;
  const advice = adviceFor(issue.expected, input);
  return `expected ${issue.expected}, not ${written}${advice && ` (${advice})`}`;
}

/** `knownKeys` are dotted, and serve to name the one that an unknown key may stand for. */
export function explain(issue: z.core.$ZodIssue, knownKeys: readonly string[]): string[] {
  if (issue.code === "unrecognized_keys") return issue.keys.map((key) => unknownKey(issue.path, key, knownKeys));
  return [`${issue.path.join(".") || "scenario"}: ${reasonOf(issue)}`];
}
