import { InputError } from "@nearfield/world";
import { parseScenario, type Scenario, SECTION_KEYS } from "./scenario.ts";

/** `loss` stands for `network.loss`, and likewise for every key of a section. */
export function fullKey(key: string): string {
  const section = Object.keys(SECTION_KEYS).find((name) => SECTION_KEYS[name]?.includes(key));
  return section ? `${section}.${key}` : key;
}

function replaced(node: unknown, [step, ...rest]: readonly string[], value: unknown, key: string): unknown {
  if (step === undefined) return value ?? undefined;
  if (Array.isArray(node)) {
    if (!/^\d+$/.test(step) || Number(step) >= node.length) throw new InputError(`${key}: the list has no ${step}`);
    return node.with(Number(step), replaced(node[Number(step)], rest, value, key));
  }
  if (node !== undefined && typeof node !== "object") throw new InputError(`${key}: no such key`);
  const fields = new Map(Object.entries(node ?? {}));
  return Object.fromEntries(fields.set(step, replaced(fields.get(step), rest, value, key)));
}

/** A checked copy with the values at some dotted keys replaced. `null` is the default, and `undefined` no change. */
export function withOverrides(scenario: Scenario, overrides: Readonly<Record<string, unknown>>): Scenario {
  let result: unknown = scenario;
  for (const [key, value] of Object.entries(overrides)) {
    if (value !== undefined) result = replaced(result, fullKey(key).split("."), value, key);
  }
  return parseScenario(result);
}
