/** The `key=value` of `--set` and `--vary`. */
import { isDeepStrictEqual } from "node:util";
import { fullKey } from "@nearfield/lab";
import { parseYaml } from "@nearfield/runtime/yaml";
import { InputError } from "@nearfield/world";

export function splitSetting(flag: string, text: string): [key: string, value: string] {
  const [, key, value] = /^\s*([^=\s]+)\s*=(\s*\S.*)$/s.exec(text) ?? [];
  if (key !== undefined && value !== undefined) return [fullKey(key), value];
  throw new InputError(`${flag} ${text}: expected key=value, such as --set loss=0.05 or --vary loss=0,0.05,0.1`);
}

/** `flags` are the settings that have a flag of their own, such as `--seed`. */
export function parseSettings(texts: readonly string[] = [], flags: object = {}): [key: string, value: unknown][] {
  const given = texts
    .map((text) => splitSetting("--set", text))
    .map(([key, value]) => [key, parseYaml(value)] as const);
  const settings = new Map<string, unknown>();
  for (const [key, value] of [...given, ...Object.entries(flags).filter(([, value]) => value !== undefined)]) {
    if (settings.has(key) && !isDeepStrictEqual(settings.get(key), value))
      throw new InputError(`${key} is given twice`);
    // A whole section would replace the keys that were set in it.
    const inner = [...settings.keys()].find((earlier) => earlier.startsWith(`${key}.`));
    if (inner) throw new InputError(`${inner} is given twice: set ${key} first, and then the keys in it`);
    settings.set(key, value);
  }
  return [...settings];
}
