import { realpathSync } from "node:fs";
import { registerHooks } from "node:module";
import { pathToFileURL } from "node:url";

const MANIFEST = new URL("../../../package.json", import.meta.url).href;
/** The condition in the manifest's `exports` that gives the sources in place of the built library. */
const SOURCE = "nearfield-source";

/**
 * Runs a module that a user wrote. Wherever it lies, its `nearfield/...` is the very code that this process runs, so
 * it needs no installation beside it and shares every class with the engine. `checkImport` may throw to refuse one of its imports.
 */
export async function importUserModule(
  file: string,
  checkImport?: (specifier: string) => void,
): Promise<{ default?: unknown }> {
  // Node knows a module by its real path.
  const url = pathToFileURL(realpathSync(file)).href;
  const hooks = registerHooks({
    resolve(specifier, context, next) {
      if (context.parentURL === url) checkImport?.(specifier);
      return specifier.startsWith("nearfield/")
        ? next(specifier, { ...context, parentURL: MANIFEST, conditions: [SOURCE, ...context.conditions] })
        : next(specifier, context);
    },
    // `npm init` declares a folder CommonJS, and Node would then refuse `export` in its TypeScript.
    load: (url, context, next) =>
      next(url, url.endsWith(".ts") ? { ...context, format: "module-typescript" } : context),
  });
  return import(url).finally(() => hooks.deregister());
}
