/** The `key=value` of `--set` and `--vary`. */
import { fullKey } from "@nearfield/lab";
import { InputError } from "@nearfield/world";
import { parseYaml } from "./yaml.ts";

/** Gathers an option that may be repeated. */
export function collect(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, text];
}

export function splitSetting(flag: string, text: string): [key: string, value: string] {
  const [, key, value] = /^\s*([^=\s]+)\s*=(\s*\S.*)$/s.exec(text) ?? [];
  if (key !== undefined && value !== undefined) return [fullKey(key), value];
  throw new InputError(`${flag} ${text}: expected key=value, such as --set loss=0.05 or --vary loss=0,0.05,0.1`);
}

export function parseSettings(texts: readonly string[] = []): [key: string, value: unknown][] {
  return texts.map((text) => splitSetting("--set", text)).map(([key, value]) => [key, parseYaml(value)]);
}
