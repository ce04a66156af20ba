import { globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";

const LIBS = join(import.meta.dirname, "../../libs");

/** The files that are left when those which import none of the rest are taken away, again and again. */
function tangled(imports: Map<string, string[]>): string[] {
  const left = new Map(imports);
  for (let size = -1; size !== left.size; ) {
    size = left.size;
    for (const [file, others] of left) if (!others.some((other) => left.has(other))) left.delete(file);
  }
  return [...left.keys()];
}

test("a circle is found", () => {
  expect(tangled(new Map(Object.entries({ a: ["b"], b: ["a", "c"], c: [] })))).toEqual(["a", "b"]);
});

test.each(["rules", "protocol", "client-core", "proxy-core", "match-core", "game"])(
  "the files of %s import each other in no circle, types included",
  (name) => {
    const files = globSync(join(LIBS, name, "src/**/*.ts"));
    const importsOf = (file: string) =>
      [...readFileSync(file, "utf8").matchAll(/from "(\.[^"]+)"/g)].map(([, path]) => join(dirname(file), path));
    expect(files.length).toBeGreaterThan(3);
    expect(tangled(new Map(files.map((file) => [file, importsOf(file)])))).toEqual([]);
  },
);
