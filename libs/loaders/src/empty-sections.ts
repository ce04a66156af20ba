import { SECTION_KEYS } from "@nearfield/lab";

/** Not `impairedLinks`: an empty list is none of the links, and the default is all of them. */
const SECTIONS = new Set([
  ...Object.keys(SECTION_KEYS),
  "variants",
  "cheats",
  "rogues",
  "schedule",
  "matrix",
  "proxySites",
]);

/** YAML reads a section whose lines are all commented out as null. That is the same as leaving the section out. */
export function withoutEmptySections(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutEmptySections);
  if (typeof value !== "object" || value === null) return value;
  const kept = Object.entries(value).filter(([key, inner]) => inner !== null || !SECTIONS.has(key));
  return Object.fromEntries(kept.map(([key, inner]) => [key, withoutEmptySections(inner)]));
}
