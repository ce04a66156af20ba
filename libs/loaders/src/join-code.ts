/** The owner's join code. It is never a flag's value, which every user of the machine could read. */
import { readTextFile } from "@nearfield/runtime";
import { InputError } from "@nearfield/world";

export const JOIN_CODE_VARIABLE = "NEARFIELD_JOIN_CODE";
const SHAPE = /^[^\p{C}]{6,64}$/u;

export interface JoinCodeOptions {
  readonly joinCodeFile?: string | undefined;
}

/** An empty one is an error, so that an unset shell variable does not open a private world. */
export function readJoinCode({ joinCodeFile }: JoinCodeOptions): string | undefined {
  const text =
    joinCodeFile === undefined ? process.env[JOIN_CODE_VARIABLE] : readTextFile(joinCodeFile, "--join-code-file");
  const code = text?.trim();
  if (code === undefined || SHAPE.test(code)) return code;
  throw new InputError(
    `${joinCodeFile ?? JOIN_CODE_VARIABLE}: a join code is one line of 6 to 64 printable characters.`,
  );
}
