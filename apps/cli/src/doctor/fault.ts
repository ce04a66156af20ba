export type Problem =
  | "world-unreachable"
  | "not-listed"
  | "join-code"
  | "banned"
  | "bad-ticket"
  | "http-unreachable"
  | "not-allowed"
  | "busy"
  | "bad-answer"
  | "udp-unreachable"
  | "websocket-unreachable"
  | "version"
  | "not-admitted";

/** What stops a player, in words for the operator. */
export class Fault extends Error {
  readonly problem: Problem;

  constructor(problem: Problem, message: string) {
    super(message);
    this.problem = problem;
  }
}

/** `fetch` keeps the useful part in `cause`. */
export function reasonOf(error: Error): string {
  if (error.name === "TimeoutError") return "no answer in time";
  const { message, code } = (error.cause instanceof Error ? error.cause : error) as NodeJS.ErrnoException;
  return message || `${code}`;
}
