import { type IncomingMessage, type ServerResponse, STATUS_CODES } from "node:http";
import type { Logger } from "./log.ts";

/** Express's last handler. Its own would show the caller a stack trace, and let any caller fill the log. */
export function answerErrors(log: Logger) {
  // Express knows an error handler by its four parameters.
  return (
    error: Error & { status?: number },
    _request: IncomingMessage,
    response: ServerResponse,
    _next: unknown,
  ): void => {
    const status = error.status ?? 500;
    log[status < 500 ? "debug" : "error"]({ err: error }, "request failed");
    if (response.headersSent) response.destroy();
    else response.writeHead(status, { "Content-Type": "text/plain", Connection: "close" }).end(STATUS_CODES[status]);
  };
}
