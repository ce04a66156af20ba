import { existsSync } from "node:fs";
import { registerHooks } from "node:module";
import { pathToFileURL } from "node:url";
import { checkExtension, type Extension } from "@nearfield/lab";
import { InputError } from "@nearfield/world";
import { blaming } from "./user-file.ts";

const IF_MOVED = "If it has moved, give --set extension=FILE, or --extensions FOLDER with --repeat or --resume.";

/** Runs the module that a scenario names, if it names one. */
export async function loadExtension(file: string | undefined): Promise<Extension | undefined> {
  if (file === undefined) return undefined;
  if (!existsSync(file)) throw new InputError(`Cannot load the extension ${file}: there is no such file. ${IF_MOVED}`);
  // `npm init` declares a folder CommonJS, and Node would then refuse `export` in its TypeScript.
  const hooks = registerHooks({
    load: (url, context, next) =>
      next(url, url.endsWith(".ts") ? { ...context, format: "module-typescript" } : context),
  });
  const module = await import(pathToFileURL(file).href)
    .catch((error: Error) => {
      throw new InputError(`Cannot load the extension ${file}: ${error.message}`, { cause: error });
    })
    .finally(() => hooks.deregister());
  return blaming(file, () => checkExtension(module.default));
}
