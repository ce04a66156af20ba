import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { WebSocket, WebSocketServer } from "ws";
import { DATAGRAM_BACKLOG_BYTES, DATAGRAM_LIMIT_BYTES } from "../src/connection.ts";
import { listen, urlOf } from "../src/listen.ts";
import { datagramsOver } from "../src/websocket.ts";

test("datagrams for a reader that has stopped are dropped, not piled up", async () => {
  const { server, port } = await listen("127.0.0.1", 0);
  const reader = new WebSocket(urlOf("127.0.0.1", port));
  const [[socket]] = await Promise.all([once(new WebSocketServer({ server }), "connection"), once(reader, "open")]);
  onTestFinished(() => {
    reader.terminate();
    server.close();
  });
  reader.pause();

  // 60 MB, which is more than the kernel will buffer.
  const connection = datagramsOver(socket);
  for (let sent = 0; sent < 50_000; sent++) connection.send(new Uint8Array(DATAGRAM_LIMIT_BYTES));
  expect(socket.bufferedAmount).toBeGreaterThanOrEqual(DATAGRAM_BACKLOG_BYTES);
  expect(socket.bufferedAmount).toBeLessThan(DATAGRAM_BACKLOG_BYTES + 2 * DATAGRAM_LIMIT_BYTES);
  expect(socket.readyState).toBe(WebSocket.OPEN);
});
