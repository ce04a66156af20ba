import { isUtf8 } from "node:buffer";
import { createReadStream } from "node:fs";
import { readdir } from "node:fs/promises";
import { join, parse } from "node:path";
import { buffer } from "node:stream/consumers";
import { InputError, MAX_MAP_TEXT_LENGTH, MAX_SIDE_TILES } from "@nearfield/world";

const SHIPPED_MAPS_DIRECTORY = join(import.meta.dirname, "../../../maps");

const READ_FAILURES: Record<string, string> = {
  ENOENT: "there is no such file",
  EISDIR: "it is a directory",
  EACCES: "permission denied",
};

export async function shippedMapNames(): Promise<string[]> {
  const files = (await readdir(SHIPPED_MAPS_DIRECTORY)).map((file) => parse(file));
  return files
    .filter(({ ext }) => ext === ".map")
    .map(({ name }) => name)
    .sort();
}

/** Reads a shipped map by name, or any map by path. `./duel` names a file where `duel` would name a shipped map. */
export async function readMapText(nameOrFile: string): Promise<{ name: string; text: string }> {
  const shipped = await shippedMapNames();
  const name = shipped.find((candidate) => candidate === nameOrFile.toLowerCase());
  const file = name ? join(SHIPPED_MAPS_DIRECTORY, `${name}.map`) : nameOrFile;
  const advice = `Give a map file of up to ${MAX_SIDE_TILES} tiles a side, or one of: ${shipped.join(", ")}.`;
  return { name: parse(file).name, text: await readBoundedText(file, advice) };
}

/** Stops reading at the size limit, so that a huge file or an endless pipe is refused at once. */
export async function readBoundedText(file: string, advice: string): Promise<string> {
  const refusal = (reason: string) => new InputError(`Cannot read ${file}: ${reason}. ${advice}`);
  const bytes = await buffer(createReadStream(file, { end: MAX_MAP_TEXT_LENGTH })).catch(
    (error: NodeJS.ErrnoException) => {
      throw refusal(READ_FAILURES[error.code ?? ""] ?? error.message);
    },
  );
  if (bytes.length > MAX_MAP_TEXT_LENGTH) throw refusal(`it is too large (over ${MAX_MAP_TEXT_LENGTH / 2 ** 20} MiB)`);
  if (!isUtf8(bytes)) throw refusal('it is not UTF-8 text. Save it as UTF-8, which a spreadsheet calls "CSV UTF-8"');
  return new TextDecoder().decode(bytes);
}

/** Says which file a fault is in. */
export async function blaming<Result>(file: string, read: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await read();
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${file}: ${error.message}`, { cause: error }) : error;
  }
}
