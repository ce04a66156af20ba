import { InputError } from "@nearfield/world";
import writeFileAtomic from "write-file-atomic";

export async function writeOutput(file: string, text: string): Promise<void> {
  await writeFileAtomic(file, text).catch((error: Error) => {
    throw new InputError(`Cannot write ${file}: ${error.message}`);
  });
}
