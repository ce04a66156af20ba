/** Reading a map, scenario or matrix that a user wrote. */
import { isUtf8 } from "node:buffer";
import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import { InputError, MAX_MAP_TEXT_LENGTH } from "@nearfield/world";

const SAVE_AS = 'Save it as UTF-8, which a spreadsheet calls "CSV UTF-8"';

const READ_FAILURES: Record<string, string> = {
  ENOENT: "there is no such file",
  EISDIR: "it is a directory",
  EACCES: "permission denied",
};

/** Stops reading at the size limit, so that a huge file or an endless pipe is refused at once. */
export async function readBoundedText(file: string, advice: string): Promise<string> {
  const refusal = (reason: string) => new InputError(`Cannot read ${file}: ${reason}. ${advice}`);
  const bytes = await buffer(createReadStream(file, { end: MAX_MAP_TEXT_LENGTH })).catch(
    (error: NodeJS.ErrnoException) => {
      throw refusal(READ_FAILURES[error.code ?? ""] ?? error.message);
    },
  );
  if (bytes.length > MAX_MAP_TEXT_LENGTH) throw refusal(`it is too large (over ${MAX_MAP_TEXT_LENGTH / 2 ** 20} MiB)`);
  if (bytes.includes(0)) throw refusal(`it is not UTF-8 text. ${SAVE_AS}`);
  // An older encoding differs only in the accents of names and comments, which no figure depends on.
  if (!isUtf8(bytes))
    console.error(`nearfield: ${file} is not UTF-8, so its accented letters show as \ufffd. ${SAVE_AS}.`);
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
