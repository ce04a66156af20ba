/** `npm test`. Arguments go to vitest, and skip the static checks. */
import { bootstrap } from "./bootstrap.js";

await bootstrap(async () => {
  const { installChromium } = await import("./chromium.ts");
  const { buildPage, checkSource, runTests } = await import("./tools.ts");
  const args = process.argv.slice(2);
  installChromium();
  if (args.length === 0) checkSource();
  buildPage();
  runTests(args);
});
