import { MATCH } from "@nearfield/protocol";
import { listen } from "@nearfield/runtime";
import { expect, onTestFinished, test } from "vitest";
import { WebSocketServer } from "ws";
import { RoomDialler } from "../src/room-dialler.ts";

/** Colyseus's JOIN_ROOM: a reconnection token, the serializer's name, and no state. */
const SEATED = Buffer.from("\x0a\x01t\x04none\x00", "latin1");

test("a connection whose goodbye goes unanswered has ended before the next begins", async () => {
  const { server, port } = await listen("127.0.0.1", 0);
  server.on("request", (_request, response) => {
    response.setHeader("Content-Type", "application/json");
    response.end(JSON.stringify({ name: "match", processId: "p", roomId: "r", sessionId: "s" }));
  });
  const deaf = new WebSocketServer({ server }).on("connection", (socket) => {
    socket.send(SEATED);
    socket.pause();
  });
  onTestFinished(() => {
    for (const socket of deaf.clients) socket.terminate();
    server.close().closeAllConnections();
  });
  const dialler = new RoomDialler(() => `http://127.0.0.1:${port}`, "token", { world: "run", port: 4000 });

  const first = await dialler.join(MATCH);
  let left = false;
  first.room.onLeave(() => {
    left = true;
  });
  first.connection.close("bad message");
  const second = await dialler.join(MATCH);
  expect([left, second.room.connection.isOpen]).toEqual([true, true]);
});
