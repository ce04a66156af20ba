/**
 * A status alone does not say who refused: a reverse proxy's maintenance page may be a 401 or a 403 too. The world names
 * its reason in a header, and callers take any answer without one for a passing fault.
 */

export const REFUSAL_HEADER = "Nearfield-Refusal";

const STATUSES = {
  /** To a player. */
  code: 401,
  banned: 403,
  /** To a proxy. */
  "foreign-token": 401,
  revoked: 403,
  /** Signed by this world, but not in this server's ledger, which may be behind. */
  "unlisted-token": 503,
  "other-rules": 409,
  "token-in-use": 409,
};
export type RefusalReason = keyof typeof STATUSES;

/** As much of Node's `ServerResponse` as is needed, since a page imports this file too. */
interface Answer {
  writeHead(status: number, headers: Record<string, string>): { end(body: string): unknown };
}

/** `detail` is for the caller's operator. */
export function refuse(response: Answer, reason: RefusalReason, detail: string = reason): void {
  const headers = { [REFUSAL_HEADER]: reason, "Cache-Control": "no-store", "Content-Type": "text/plain" };
  response.writeHead(STATUSES[reason], headers).end(detail);
}

export function refusalIn(response: Response): RefusalReason | undefined {
  if (response.ok) return undefined;
  const reason = response.headers.get(REFUSAL_HEADER) ?? "";
  return Object.hasOwn(STATUSES, reason) ? (reason as RefusalReason) : undefined;
}
