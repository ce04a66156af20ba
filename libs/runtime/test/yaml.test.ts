import { InputError } from "@nearfield/world";
import { expect, test } from "vitest";
import { MAX_YAML_TOKENS, parseYaml } from "../src/yaml.ts";

test("a merge key fills in what a section does not say itself", () => {
  expect(parseYaml("a: &a { x: 1, y: 2 }\nb: &b { z: 3, x: 4 }\nc:\n  y: 5\n  <<: [*a, *b]")).toMatchObject({
    c: { x: 1, y: 5, z: 3 },
  });
});

test("an alias means the latest anchor of its name, however often it is used", () => {
  expect(parseYaml("[&outer [&n 1], &n 2, *outer, *n]")).toEqual([[1], 2, [1], 2]);
  expect(parseYaml(`- &a { x: 1 }\n${"- <<: *a\n".repeat(999)}`)).toEqual(Array(1000).fill({ x: 1 }));
});

const doubling = Array.from({ length: 20 }, (_, level) => `- &n${level + 1} [*n${level}, *n${level}]`).join("\n");

test.each([
  ["a key given twice", "a: 1\nb:\n  c: 1\n  c: 2", /line 4, column 3: .*given twice/],
  ["an alias with no anchor", "a: *b", /line 1, column 4: .*must name an anchor/],
  ["an alias inside its anchor", "&a [*a]", /nested too deeply/],
  ["a list as a key", "[a]: 1", /a key must be plain text/],
  ["a merge of a number", "<<: 1", /Merge sources must be maps/],
  ["too long a list", `[${"1,".repeat(MAX_YAML_TOKENS / 2)}]`, /the limit is 600,000 YAML tokens/],
  ["aliases that multiply", `- &n0 ${"x".repeat(10_000)}\n${doubling}`, /the limit is 600,000 YAML tokens/],
])("refuses %s", (_, text, message) => {
  expect(() => parseYaml(text)).toThrow(InputError);
  expect(() => parseYaml(text)).toThrow(message);
});

test("the largest delay matrix fits, with a line for each number", () => {
  const row = `      -\n${"        - 123.5\n".repeat(256)}`;
  const text = `network:\n  matrix:\n    roundTripsMs:\n${row.repeat(256)}`;
  expect(parseYaml(text)).toHaveProperty("network.matrix.roundTripsMs.255.255", 123.5);
});
