/** A proxy's HTTP port, where players measure their ping and connect. */
import type { IncomingMessage, Server } from "node:http";
import { LISTENER_SOCKET_OPTIONS, Offer, ticketOf } from "@nearfield/control";
import {
  type AddressLimits,
  addressReader,
  answerErrors,
  BUSY,
  datagramsOver,
  type Logger,
  limitTcp,
  rangesOf,
} from "@nearfield/runtime";
import cors from "cors";
import express from "express";
import { WebSocketServer } from "ws";
import type { Place, PlayerAdmission } from "./player-admission.ts";

/** A page keeps a few TCP connections beside the one that it plays on. */
const TCP_PER_CONNECTION = 4;
const TRUST_FLAG = "--trust-forwarded";

export interface PlayerPortOptions {
  /** Nothing until the proxy has heard from the world. */
  admission(): PlayerAdmission | undefined;
  readonly limits: AddressLimits;
  readonly host: string;
  readonly trustForwarded: readonly string[] | undefined;
  readonly log: Logger;
}

export function openPlayerPort(server: Server, options: PlayerPortOptions): void {
  const { admission, limits, host, trustForwarded, log } = options;
  const addressOf = addressReader({ host, trusted: trustForwarded, setting: TRUST_FLAG, log });
  limitTcp(server, {
    connectionsPerAddress: TCP_PER_CONNECTION * limits.connectionsPerAddress,
    attemptsPerMinute: TCP_PER_CONNECTION * limits.attemptsPerMinute,
    isUnlimited: rangesOf(TRUST_FLAG, [...limits.unlimited, ...(trustForwarded ?? [])]),
  });

  const app = express().disable("x-powered-by");
  app.use(cors({ maxAge: 86_400 }));
  app.get("/ping", async (request, response) => {
    const status = (await admission()?.ping(addressOf(request))) ?? 503;
    response.set({ "Cache-Control": "no-store", "Timing-Allow-Origin": "*" }).sendStatus(status);
  });
  // Any content type, so that a page can save the round trip of a preflight.
  app.post("/rtc", express.json({ limit: "16kb", type: () => true }), async (request, response) => {
    const offer = Offer.safeParse(request.body);
    if (!offer.success) return void response.sendStatus(400);
    const answer = await admission()?.answer(addressOf(request), offer.data.ticket, offer.data.sdp);
    if (!answer) response.sendStatus(503);
    else if (answer.status === 200) response.json({ sdp: answer.sdp });
    else response.status(answer.status).type("text").send(answer.reason);
  });
  server.on("request", app.use(answerErrors(log)));

  const places = new WeakMap<IncomingMessage, Place>();
  const sockets = new WebSocketServer({
    ...LISTENER_SOCKET_OPTIONS,
    server,
    path: "/ws",
    verifyClient({ req: request }, done) {
      const place = admission()?.reserve(addressOf(request), ticketOf(request), "websocket");
      if (!place || "status" in place) return done(false, place?.status ?? 503);
      request.socket.once("close", place.release);
      place.wait((refusal) => {
        if (!refusal) places.set(request, place);
        done(!refusal || refusal.reason === BUSY.reason, refusal?.status);
      });
    },
  });
  sockets.on("connection", (socket, request) => {
    const place = places.get(request);
    if (place) place.admit(datagramsOver(socket));
    else datagramsOver(socket).close(BUSY.reason);
  });
  sockets.on("error", (error) => log.error({ err: error }, "listener failed"));
}
