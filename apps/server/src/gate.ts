/**
 * The only ways into Colyseus: reserving a seat in an existing room, and the WebSocket that takes it. Both need the
 * secret. Colyseus's own routes are not mounted, since they create rooms and read bodies of any size for anyone.
 */
import type { IncomingMessage, Server } from "node:http";
import { matchMaker, Protocol } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { FRAME, FRAME_LIMIT_BYTES, ProxyCard, SIGNAL } from "@nearfield/driver";
import express, { type Router } from "express";
import { WebSocket } from "ws";
import { bearerCheck } from "./bearer.ts";

/** Colyseus's code for "bytes", then the message type. */
const HEADER_BYTES = 2;

function isExpected(message: Buffer): boolean {
  if (message[0] === Protocol.ROOM_DATA_BYTES) return message[1] === FRAME || message[1] === SIGNAL;
  return message[0] === Protocol.JOIN_ROOM || message[0] === Protocol.LEAVE_ROOM;
}

/** Colyseus decodes a message's type outside any `try`, trusting the length it claims. It is shown only our own. */
class ScreenedSocket extends WebSocket {
  override emit(event: string | symbol, ...args: unknown[]): boolean {
    if (event !== "message" || isExpected(args[0] as Buffer)) return super.emit(event, ...args);
    this.terminate();
    return false;
  }
}

export function openGate(server: Server, secret: string): { routes: Router; close(): void } {
  const admits = bearerCheck(secret);

  const transport = new WebSocketTransport({
    noServer: true,
    maxPayload: HEADER_BYTES + FRAME_LIMIT_BYTES,
    WebSocket: ScreenedSocket,
  });
  const upgrades = (request: IncomingMessage): boolean =>
    admits(request) && /^\/[\w-]+\/[\w-]+\?/.test(request.url ?? "");
  transport.attachToServer(server, { filter: upgrades });
  server.on("upgrade", (request, socket) => {
    if (!upgrades(request)) socket.destroy();
  });

  const routes = express.Router();
  routes.use("/matchmake", (request, response, next) => {
    if (admits(request)) next();
    else response.sendStatus(401);
  });
  routes.post("/matchmake/joinById/:roomId", express.json({ limit: "1kb" }), async (request, response) => {
    const card = ProxyCard.safeParse(request.body);
    if (!card.success) response.sendStatus(400);
    else if (!matchMaker.getLocalRoomById(request.params.roomId)) response.sendStatus(404);
    else response.json(await matchMaker.joinById(request.params.roomId, card.data));
  });
  return { routes, close: () => transport.shutdown() };
}
