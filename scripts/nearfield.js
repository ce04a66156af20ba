/** `npm start` and `npm run nearfield`. */
import { bootstrap } from "./bootstrap.js";

await bootstrap(async () => {
  const args = process.argv.slice(2);
  if (["up", "server"].includes(args[0]) && !args.includes("--help") && !args.includes("-h")) {
    const { buildPage } = await import("./tools.ts");
    buildPage();
  }
  await import("../apps/cli/src/main.ts");
});
