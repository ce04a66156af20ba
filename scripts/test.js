/** `npm test`. Arguments go to vitest, and skip the static checks. */
import { bootstrap } from "./bootstrap.js";

await bootstrap(async () => {
  const { installPrograms } = await import("./programs.ts");
  const { buildPage, checkSource, runTests } = await import("./tools.ts");
  const args = process.argv.slice(2);
  installPrograms();
  if (args.length === 0) checkSource();
  buildPage();
  runTests(args);
});
