import { existsSync } from "node:fs";
import { checkExtension, type Extension } from "@nearfield/lab";
import { InputError } from "@nearfield/world";
import { blaming } from "./user-file.ts";
import { importUserModule } from "./user-module.ts";

const IF_MOVED = "If it has moved, give --set extension=FILE, or --extensions FOLDER with --repeat or --resume.";

/** Runs the module that a scenario names, if it names one. */
export async function loadExtension(file: string | undefined): Promise<Extension | undefined> {
  if (file === undefined) return undefined;
  if (!existsSync(file)) throw new InputError(`Cannot load the extension ${file}: there is no such file. ${IF_MOVED}`);
  const module = await importUserModule(file).catch((error: Error) => {
    throw new InputError(`Cannot load the extension ${file}: ${error.message}`, { cause: error });
  });
  return blaming(file, () => checkExtension(module.default));
}
