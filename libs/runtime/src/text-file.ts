/** Files that a person saved and named. */
import { closeSync, openSync, readSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { InputError } from "@nearfield/world";

export const MAX_TEXT_FILE_BYTES = 8 * 2 ** 20;

const READ_FAILURES: Readonly<Record<string, string>> = {
  ENOENT: "there is no such file",
  EISDIR: "it is a directory",
  EACCES: "permission denied",
};

export function expandHome(path: string): string {
  return path.replace(/^~(?=$|[/\\])/, homedir);
}

/** A path as a file in `directory` means it. */
export function pathFrom(directory: string, path: string): string {
  return resolve(directory, expandHome(path));
}

/** Stops one byte past the limit, so that a huge file or an endless pipe is refused at once. */
function readStart(path: string, maxBytes: number): Buffer {
  const bytes = Buffer.allocUnsafe(maxBytes + 1);
  const file = openSync(path, "r");
  try {
    let length = 0;
    for (let count = -1; count !== 0; length += count)
      count = readSync(file, bytes, length, bytes.length - length, null);
    return bytes.subarray(0, length);
  } finally {
    closeSync(file);
  }
}

/** An error names `label` and not the path, which may be a secret pasted in its place. */
export function readTextFile(path: string, label: string, maxBytes = MAX_TEXT_FILE_BYTES): string {
  let bytes: Buffer;
  try {
    bytes = readStart(expandHome(path), maxBytes);
  } catch (error) {
    const { code = "" } = error as NodeJS.ErrnoException;
    throw new InputError(`${label}: ${READ_FAILURES[code] ?? `the file cannot be read (${code})`}`);
  }
  if (bytes.length > maxBytes) throw new InputError(`${label}: it is too large (over ${maxBytes / 2 ** 20} MiB)`);
  try {
    // YAML and PEM count a lone carriage return as a line's end, and their parsers do not.
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes).replace(/\r\n?/g, "\n");
  } catch {
    const [before = ""] = bytes.toString().split("\ufffd", 1);
    const line = before.split(/\r\n?|\n/).length;
    throw new InputError(`${label}: line ${line} is not UTF-8; save it as UTF-8 (in a spreadsheet, "CSV UTF-8")`);
  }
}
