#!/usr/bin/env node
/** `npm start`, `npm run nearfield`, and the installed `nearfield` command. */
import { bootstrap, IN_CHECKOUT } from "./bootstrap.js";

await bootstrap(async () => {
  const args = process.argv.slice(2);
  if (IN_CHECKOUT && ["up", "server"].includes(args[0]) && !args.includes("--help") && !args.includes("-h")) {
    const { build } = await import("./tools.ts");
    build("web");
  }
  await import("../apps/cli/src/main.ts");
});
