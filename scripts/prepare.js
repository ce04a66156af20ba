/** npm runs this for `npm pack`, for an install from a git URL, and after it has installed a checkout's packages. */
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { bootstrap, ROOT } from "./bootstrap.js";

const { npm_command, npm_config_local_prefix = ROOT } = process.env;
const installsCheckout = npm_command !== "pack" && resolve(npm_config_local_prefix) === resolve(ROOT);

const build = async (...apps) => (await import("./tools.ts")).build(...apps);

if (!installsCheckout) await bootstrap(() => build("web", "library"));
// A checkout builds its page when a command needs it, and may be installed without the tools for building.
else if (existsSync(join(ROOT, "node_modules/turbo"))) await build("library");
