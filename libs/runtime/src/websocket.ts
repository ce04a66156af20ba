import type { WebSocket } from "ws";
import { BUSY } from "./busy.ts";
import { type Connection, DATAGRAM_BACKLOG_BYTES, DATAGRAM_LIMIT_BYTES } from "./connection.ts";

/** For both ends of a socket that carries datagrams. */
export const DATAGRAM_SOCKET_OPTIONS = {
  maxPayload: DATAGRAM_LIMIT_BYTES,
  perMessageDeflate: false,
  // A closing socket counts against no limit, so it may not wait long for a peer that has vanished.
  closeTimeout: 2000,
} as const;

/** One datagram per binary message. */
export function datagramsOver(socket: WebSocket): Connection {
  const connection: Connection = {
    send(bytes) {
      if (socket.bufferedAmount < DATAGRAM_BACKLOG_BYTES) socket.send(bytes);
    },
    close: (reason) => socket.close(reason === BUSY.reason ? BUSY.closeCode : undefined),
  };
  socket.on("message", (data, isBinary) => {
    if (isBinary) connection.onMessage?.(data as Buffer);
    else socket.terminate();
  });
  // Each ping is answered whatever the backlog, so one who pings and never reads would fill the memory.
  socket.on("ping", () => {
    if (socket.bufferedAmount > 2 * DATAGRAM_BACKLOG_BYTES) socket.terminate();
  });
  socket.on("error", (error) => connection.onClose?.(error.message));
  socket.on("close", (code) => connection.onClose?.(code === BUSY.closeCode ? BUSY.reason : "socket closed"));
  return connection;
}
