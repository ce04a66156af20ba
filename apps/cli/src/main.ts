import { InputError } from "@nearfield/world";
import { CommanderError } from "commander";
import { createProgram } from "./program.ts";

const BAD_INPUT = 2;

const program = await createProgram(process.argv[2]);

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : BAD_INPUT;
  } else if (error instanceof InputError) {
    console.error(`nearfield: ${error.message}`);
    process.exitCode = BAD_INPUT;
  } else {
    throw error;
  }
}
