/** `npm test`. Arguments go to vitest, and skip the static checks. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { bootstrap } from "./bootstrap.js";

await bootstrap(async () => {
  const { build, checkSource, runTests } = await import("./tools.ts");
  const args = process.argv.slice(2);
  // On a new machine this is mostly downloading and unpacking, which leaves room for the checks and the build.
  const installer = spawn(process.execPath, [join(import.meta.dirname, "programs.ts")], { stdio: "inherit" });
  if (args.length === 0) checkSource();
  build("web", "library");
  const [status] = await once(installer, "exit");
  if (status !== 0) process.exit(1);
  runTests(args);
});
