/** A proxy's HTTP port, where players measure their ping and connect. */
import type { IncomingMessage, Server } from "node:http";
import type { Socket } from "node:net";
import { answerErrors, DATAGRAM_SOCKET_OPTIONS, datagramsOver, type Logger } from "@nearfield/driver";
import cors from "cors";
import express from "express";
import proxyaddr from "proxy-addr";
import { WebSocketServer } from "ws";
import { z } from "zod";
import { AddressGuard, type AddressLimits } from "./address-guard.ts";
import type { Entrance, Place } from "./entrance.ts";
import { within } from "./ranges.ts";
import { DEFAULT_LIMITS } from "./settings.ts";

/** A page keeps a few TCP connections beside the one that it plays on. */
const TCP_PER_CONNECTION = 4;

const Offer = z.object({ sdp: z.string() });

export interface FrontDoorOptions {
  /** Nothing until the proxy has heard from the world. */
  entrance(): Entrance | undefined;
  readonly limits: AddressLimits;
  readonly trustForwarded: readonly string[];
  readonly log: Logger;
}

/** Counts connections that have yet to send a request too, which the entrance never sees. */
function limitTcp(server: Server, { limits, trustForwarded }: FrontDoorOptions): void {
  const guard = new AddressGuard({
    ...DEFAULT_LIMITS,
    unlimited: [...limits.unlimited, ...trustForwarded],
    connectionsPerAddress: TCP_PER_CONNECTION * limits.connectionsPerAddress,
    attemptsPerMinute: TCP_PER_CONNECTION * limits.attemptsPerMinute,
  });
  server.on("connection", (socket: Socket) => {
    const pass = guard.enter(socket.remoteAddress ?? "", "socket", performance.now());
    if (typeof pass === "string") socket.destroy();
    else socket.once("close", pass.release);
  });
}

export function openFrontDoor(server: Server, options: FrontDoorOptions): void {
  const { entrance, log } = options;
  const isTrusted = within(options.trustForwarded);
  const addressOf = (request: IncomingMessage): string =>
    request.socket.remoteAddress ? proxyaddr(request, isTrusted) : "";
  limitTcp(server, options);

  const app = express().disable("x-powered-by");
  app.use(cors({ maxAge: 86_400 }));
  app.get("/ping", async (request, response) => {
    const status = (await entrance()?.ping(addressOf(request))) ?? 503;
    response.set({ "Cache-Control": "no-store", "Timing-Allow-Origin": "*" }).sendStatus(status);
  });
  // Any content type, so that a page can save the round trip of a preflight.
  app.post("/rtc", express.json({ limit: "16kb", type: () => true }), async (request, response) => {
    const offer = Offer.safeParse(request.body);
    if (!offer.success) return void response.sendStatus(400);
    const answer = await entrance()?.answer(addressOf(request), offer.data.sdp);
    if (!answer) response.sendStatus(503);
    else if (answer.status === 200) response.json({ sdp: answer.sdp });
    else response.status(answer.status).type("text").send(answer.reason);
  });
  server.on("request", app.use(answerErrors(log)));

  const places = new WeakMap<IncomingMessage, Place>();
  const sockets = new WebSocketServer({
    ...DATAGRAM_SOCKET_OPTIONS,
    server,
    path: "/ws",
    verifyClient({ req: request }, done) {
      const place = entrance()?.reserve(addressOf(request), "websocket");
      if (!place || "status" in place) return done(false, place?.status ?? 503);
      places.set(request, place);
      request.socket.once("close", place.release);
      done(true);
    },
  });
  sockets.on("connection", (socket, request) => places.get(request)?.admit(datagramsOver(socket)));
  sockets.on("error", (error) => log.error({ err: error }, "listener failed"));
}
