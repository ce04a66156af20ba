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
  | "missing-game"
  | "other-rules"
  | "token-in-use"
  | "url-withheld"
  | "not-admitted";

/** What stops a player, in words for the operator. */
export class Fault extends Error {
  readonly problem: Problem;

  constructor(problem: Problem, message: string) {
    super(message);
    this.problem = problem;
  }
}
