/** Keeps standard output for results, which an extension's own logging would spoil. */
import { Console } from "node:console";

export const stdout = console;

export function logToStandardError(): void {
  globalThis.console = new Console(process.stderr);
}
