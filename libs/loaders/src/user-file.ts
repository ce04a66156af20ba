/** Reading a map, scenario or matrix that a user wrote. */
import { readTextFile } from "@nearfield/runtime/text-file";
import { InputError } from "@nearfield/world";

/** A refusal ends with `advice`, on what the file should have been. */
export function readBoundedText(file: string, advice: string, maxBytes?: number): string {
  try {
    return readTextFile(file, `Cannot read ${file}`, maxBytes);
  } catch (error) {
    throw new InputError(`${(error as Error).message}. ${advice}`);
  }
}

/** Says which file a fault is in. */
export async function blaming<Result>(file: string, read: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await read();
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${file}: ${error.message}`, { cause: error }) : error;
  }
}
