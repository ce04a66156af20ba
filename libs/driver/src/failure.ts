/** Why a request failed. `fetch` keeps that in `cause`, which has only a code when several addresses were tried. */
export function reasonOf(error: Error): string {
  if (error.name === "TimeoutError") return "no answer in time";
  const { message, code } = (error.cause instanceof Error ? error.cause : error) as NodeJS.ErrnoException;
  return message || `${code}`;
}
