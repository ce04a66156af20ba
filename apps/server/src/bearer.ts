import type { IncomingMessage } from "node:http";

/** Empty if the request carries no token. */
export function bearerOf(request: IncomingMessage): string {
  return /^Bearer (\S+)$/.exec(request.headers.authorization ?? "")?.[1] ?? "";
}
