import type { RequestListener } from "node:http";
import type { Socket } from "node:net";

const MAX_WAITING = 16;

/**
 * Node starts on every pipelined request at once, and never closes the responses that were waiting when their
 * connection ended. Each would keep an open file and a compressor, so here a request begins only at its turn.
 */
export function inTurn(handle: RequestListener): RequestListener {
  const waiting = new WeakMap<Socket, number>();
  return (request, response) => {
    if (response.socket) return handle(request, response);
    const { socket } = request;
    const ahead = waiting.get(socket) ?? 0;
    if (ahead >= MAX_WAITING) return void socket.destroy();
    waiting.set(socket, ahead + 1);
    response.once("socket", () => {
      waiting.set(socket, (waiting.get(socket) ?? 1) - 1);
      process.nextTick(handle, request, response);
    });
  };
}
