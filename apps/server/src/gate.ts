/**
 * The only ways into Colyseus: reserving a seat in an existing room, and the WebSocket that takes it. Both need a
 * token. Colyseus's own routes are not mounted, since they create rooms and read bodies of any size for anyone.
 */
import { createServer, type IncomingMessage } from "node:http";
import type { Duplex } from "node:stream";
import { matchMaker, Protocol } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import {
  DIRECTORY_PATH,
  type Directory,
  ENROLMENT_PATH,
  type Enrolment,
  FRAME,
  NOTICE,
  ProxyCard,
  RELAYED,
  refuse,
  SIGNAL,
} from "@nearfield/control";
import { MATCH, PROTOCOL_VERSION } from "@nearfield/protocol";
import type { GameSpec } from "@nearfield/rules";
import { FRAME_LIMIT_BYTES, nameOf } from "@nearfield/runtime";
import express, { type Router } from "express";
import { WebSocket } from "ws";
import { bearerOf } from "./bearer.ts";
import type { SignedCard } from "./core-room.ts";
import type { DirectoryService } from "./directory-service.ts";
import { checkEndpoint } from "./endpoint-check.ts";
import type { Keyring, ProxyIdentity } from "./keyring.ts";
import type { ProxyScreening } from "./proxy-screening.ts";
import type { RoomHost } from "./room-host.ts";

/** Colyseus's code for "bytes", then the message type. */
const HEADER_BYTES = 2;
const ACKNOWLEDGE_MS = 10_000;

function isExpected(message: Buffer): boolean {
  if (message[0] === Protocol.ROOM_DATA_BYTES)
    return [FRAME, SIGNAL, NOTICE, RELAYED].some((type) => type === message[1]);
  return message[0] === Protocol.JOIN_ROOM || message[0] === Protocol.LEAVE_ROOM;
}

/**
 * Colyseus decodes a message's type outside any `try`, trusting the length it claims. It is shown only our own. Until a
 * client acknowledges its seat, Colyseus keeps all that is sent to it where no limit on a backlog sees it, so that must
 * come first, and soon.
 */
class ScreenedSocket extends WebSocket {
  readonly #deadline = setTimeout(() => this.terminate(), ACKNOWLEDGE_MS).unref();
  #acknowledged = false;

  override emit(event: string | symbol, ...args: unknown[]): boolean {
    if (event !== "message" || this.#admit(args[0] as Buffer)) return super.emit(event, ...args);
    this.terminate();
    return false;
  }

  #admit(message: Buffer): boolean {
    if (this.#acknowledged) return isExpected(message);
    clearTimeout(this.#deadline);
    this.#acknowledged = message[0] === Protocol.JOIN_ROOM;
    return this.#acknowledged;
  }
}

export interface Gate {
  readonly routes: Router;
  upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): Promise<void>;
  close(): void;
}

export interface GateOptions {
  readonly keyring: Keyring;
  readonly directoryService: DirectoryService;
  readonly rooms: RoomHost;
  readonly screening: ProxyScreening;
  /** That of the directory's run. */
  spec(): GameSpec;
  gameName(): string;
  addressOf(request: IncomingMessage): string;
  isLocal(address: string): boolean;
}

export function openGate({
  keyring,
  directoryService,
  rooms,
  screening,
  spec,
  gameName,
  addressOf,
  isLocal,
}: GateOptions): Gate {
  const transport = new WebSocketTransport({
    noServer: true,
    maxPayload: HEADER_BYTES + FRAME_LIMIT_BYTES,
    WebSocket: ScreenedSocket,
  });
  // Colyseus's own filter cannot wait for a signature check, so it hears upgrades from a server that never listens.
  const admitted = createServer();
  transport.attachToServer(admitted);

  const routes = express.Router();
  routes.use(["/matchmake", ENROLMENT_PATH, DIRECTORY_PATH], async (request, response, next) => {
    // A server that is starting may not have heard of every revocation.
    if (!directoryService.directory) return void response.sendStatus(503);
    const token = bearerOf(request);
    const pass = await keyring.passOf(token);
    if (!pass) return refuse(response, (await keyring.hasSigned(token)) ? "unlisted-token" : "foreign-token");
    if (!keyring.stands(pass)) return refuse(response, "revoked");
    response.locals.pass = pass;
    next();
  });
  routes.get(ENROLMENT_PATH, (request, response) => {
    response.set("Cache-Control", "no-store");
    // With 200, since a proxy of any version reads that answer's `protocol`, and retries after an error that it does not know.
    if (Number(request.query.protocol) !== PROTOCOL_VERSION) return void response.json({ protocol: PROTOCOL_VERSION });
    const { id, name }: ProxyIdentity = response.locals.pass;
    const { games } = request.query;
    // The proxy turns the world down by itself. This is so that the host learns why.
    if (typeof games === "string" && !games.split(",").includes(gameName()))
      screening.noteMissingGame(response.locals.pass, gameName());
    const directory = directoryService.directory as Directory;
    response.json({
      protocol: PROTOCOL_VERSION,
      id,
      name,
      directory,
      world: directory.world,
      spec: spec(),
      ticketKey: keyring.tickets.publicKey,
    } satisfies Enrolment);
  });
  routes.get(DIRECTORY_PATH, (request, response) => directoryService.ask(request, response, response.locals.pass));
  routes.post("/matchmake/joinById/:roomId", express.json({ limit: "32kb" }), async (request, response) => {
    const card = ProxyCard.safeParse(request.body);
    const room = rooms.roomNamed(request.params.roomId);
    if (!card.success) return void response.sendStatus(400);
    if (card.data.world !== directoryService.directory?.world) return void response.sendStatus(409);
    if (!room) return void response.sendStatus(404);
    const refusal = await screening.refusalOf(response.locals.pass, card.data, room);
    if (refusal) return refuse(response, refusal.reason, refusal.message);
    const address = addressOf(request);
    const { rules, url, port, ...said } = card.data;
    // Only the match room's cards are listed.
    const endpoint =
      request.params.roomId === nameOf(MATCH) ? await checkEndpoint({ url, port }, address, isLocal) : {};
    const signed: SignedCard = { ...said, ...endpoint, ...response.locals.pass, address };
    response.json(await matchMaker.joinById(room.roomId, signed));
  });

  return {
    routes,
    async upgrade(request, socket, head) {
      const pass = /^\/[\w-]+\/[\w-]+\?/.test(request.url ?? "") && (await keyring.passOf(bearerOf(request)));
      if (pass && keyring.stands(pass)) admitted.emit("upgrade", request, socket, head);
      else socket.destroy();
    },
    close() {
      // The transport pings its clients until this server closes, which would keep the process alive.
      admitted.close();
      transport.shutdown();
    },
  };
}
