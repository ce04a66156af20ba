/** Builds each `src/NAME.ts` into the JavaScript and the types of `nearfield/NAME`. They share one copy of each module. */
import { globSync } from "node:fs";
import { join } from "node:path";
import { defineConfig } from "rolldown";
import { dts } from "rolldown-plugin-dts";
import manifest from "../../package.json" with { type: "json" };

const POLYFILLS = join(import.meta.dirname, "polyfills.js");
const ENTRIES = globSync("src/*.ts").map((file) => join(import.meta.dirname, file));

export default defineConfig({
  input: ENTRIES,
  platform: "node",
  external: Object.keys(manifest.dependencies).map((name) => new RegExp(`^${name}(/|$)`)),
  treeshake: { moduleSideEffects: "no-external" },
  transform: { target: "node20" },
  plugins: [
    dts({ tsconfig: "../../tsconfig.json", tsc: { eager: true } }),
    {
      name: "polyfills",
      transform: (code, id) => (ENTRIES.includes(id) ? `import ${JSON.stringify(POLYFILLS)};${code}` : undefined),
    },
  ],
  output: { cleanDir: true },
});
