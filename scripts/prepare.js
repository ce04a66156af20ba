/** Builds the page for `npm pack` and for an install from a git URL. npm has no other hook that both of them run. */
import { resolve } from "node:path";
import { bootstrap, ROOT } from "./bootstrap.js";

const { npm_command, npm_config_local_prefix = ROOT } = process.env;
const installsCheckout = npm_command !== "pack" && resolve(npm_config_local_prefix) === resolve(ROOT);

// A checkout builds its page when a command needs it, and may be installed without the tools for that.
if (!installsCheckout) await bootstrap(async () => (await import("./tools.ts")).buildPage());
