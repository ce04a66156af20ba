import { readFileSync } from "node:fs";
import { InputError } from "@nearfield/world";

/** A file that a person saved. An error names `label` and not the path, which may be a secret pasted in its place. */
export function readTextFile(path: string, label: string): string {
  try {
    // YAML and PEM count a lone carriage return as a line's end, and their parsers do not.
    return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(path)).replace(/\r\n?/g, "\n");
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const problem = error instanceof TypeError ? "is not UTF-8; save it as UTF-8" : `cannot be read (${code})`;
    throw new InputError(`${label}: the file ${problem}`);
  }
}
