import { InputError, TemporaryError } from "@nearfield/world";
import { CommanderError } from "commander";
import { createProgram } from "./program.ts";

const BAD_INPUT = 2;
/** `EX_TEMPFAIL`. The roles run under a supervisor, which takes `BAD_INPUT` to mean that starting again cannot help. */
const TRY_AGAIN = 75;
const SERVICES = ["server", "proxy"];

const program = await createProgram(process.argv[2]);

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : BAD_INPUT;
  } else if (error instanceof InputError) {
    console.error(`nearfield: ${error.message}`);
    const mayPass = error instanceof TemporaryError && SERVICES.includes(process.argv[2] ?? "");
    process.exitCode = mayPass ? TRY_AGAIN : BAD_INPUT;
  } else {
    throw error;
  }
}
