/**
 * Runs the sources from an installed package, where Node strips no types and npm links no workspaces. It is loaded
 * through NODE_OPTIONS, so that every child process and worker thread has it too.
 */
import { existsSync, readFileSync } from "node:fs";
import { registerHooks, stripTypeScriptTypes } from "node:module";

const ROOT = new URL("..", import.meta.url).href;

function manifestOf(specifier) {
  const name = /^@nearfield\/([^/]+)/.exec(specifier)?.[1];
  return name && ["libs", "apps"].map((kind) => new URL(`${kind}/${name}/package.json`, ROOT)).find(existsSync);
}

registerHooks({
  resolve(specifier, context, next) {
    // A package may import itself by name, which leaves its `exports` to Node.
    const manifest = manifestOf(specifier);
    return next(specifier, manifest ? { ...context, parentURL: manifest.href } : context);
  },
  load(url, context, next) {
    if (!url.startsWith(ROOT) || !url.endsWith(".ts")) return next(url, context);
    return { format: "module", source: stripTypeScriptTypes(readFileSync(new URL(url), "utf8")), shortCircuit: true };
  },
});
