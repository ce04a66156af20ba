import { InputError, TemporaryError } from "@nearfield/world";

/** The system's errors that only another setting or permission can mend. */
const LASTING = new Set([
  ...["EACCES", "EPERM", "EROFS", "EINVAL", "EAFNOSUPPORT"],
  ...["ENOENT", "EEXIST", "EISDIR", "ENOTDIR", "ELOOP", "ENAMETOOLONG"],
]);

/** For the user, who is told `message`. Any other error of the system, such as a busy port or a full disk, may pass. */
export function systemFault({ code = "" }: NodeJS.ErrnoException, message: string): InputError {
  return LASTING.has(code) ? new InputError(message) : new TemporaryError(message);
}

/** Why a request failed. `fetch` keeps that in `cause`, which has only a code when several addresses were tried. */
export function reasonOf(error: Error): string {
  if (error.name === "TimeoutError") return "no answer in time";
  const { message, code } = (error.cause instanceof Error ? error.cause : error) as NodeJS.ErrnoException;
  return message || `${code}`;
}
