/** Applies the import rules to every source file under the current folder. */
import { globSync, readFileSync } from "node:fs";
import { violationsIn } from "./import-rules.ts";

const paths = globSync("{apps,libs}/*/src/**/*.{ts,js,svelte}").map((path) => path.replaceAll("\\", "/"));
const faults = paths.flatMap((path) =>
  violationsIn(path, readFileSync(path, "utf8")).map(({ line, message }) => `${path}:${line}: ${message}`),
);
for (const fault of faults) console.error(fault);
console.log(`Checked the imports of ${paths.length} files: ${faults.length} against the rules.`);
process.exitCode = faults.length > 0 ? 1 : 0;
