/** A proxy's HTTP port, where players measure their ping and connect. */
import type { Server } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { answerErrors, type Connection, DATAGRAM_SOCKET_OPTIONS, datagramsOver, type Logger } from "@nearfield/driver";
import { type RtcEndpoint, SdpError } from "@nearfield/rtc";
import cors from "cors";
import express from "express";
import { WebSocketServer } from "ws";
import { z } from "zod";
import { whenOpen } from "./data-channel.ts";

/** An offer holds up to 1 MB from the moment it is answered, whether or not its sender ever connects. */
const MAX_HANDSHAKES = 128;

const Offer = z.object({ sdp: z.string() });

export interface FrontDoorOptions {
  readonly endpoint: RtcEndpoint;
  readonly log: Logger;
  /** How many more clients fit. */
  vacancies(): number;
  /** The emulated round trip to a player. */
  lastMileMs(): number;
  admit(connection: Connection): void;
}

export function openFrontDoor(server: Server, { endpoint, log, vacancies, lastMileMs, admit }: FrontDoorOptions): void {
  let handshakes = 0;

  const app = express().disable("x-powered-by");
  app.use(cors({ maxAge: 86_400 }));
  app.get("/ping", async (_request, response) => {
    if (lastMileMs() > 0) await sleep(lastMileMs());
    response.set({ "Cache-Control": "no-store", "Timing-Allow-Origin": "*" }).sendStatus(204);
  });
  // Any content type, so that a page can save the round trip of a preflight.
  app.post("/rtc", express.json({ limit: "16kb", type: () => true }), async (request, response) => {
    const offer = Offer.safeParse(request.body);
    if (!offer.success) return void response.sendStatus(400);
    if (handshakes >= Math.min(MAX_HANDSHAKES, vacancies())) return void response.sendStatus(503);
    handshakes++;
    try {
      const { sdp, channel } = await endpoint.answer(offer.data.sdp);
      response.json({ sdp });
      await whenOpen(channel, admit);
    } catch (error) {
      if (!(error instanceof SdpError)) throw error;
      response.status(400).type("text").send(error.message);
    } finally {
      handshakes--;
    }
  });
  server.on("request", app.use(answerErrors(log)));

  // Handshakes are not counted here: a page falls back to this while its own offer is still waiting.
  const sockets = new WebSocketServer({
    ...DATAGRAM_SOCKET_OPTIONS,
    server,
    path: "/ws",
    verifyClient: (_info, done) => done(vacancies() > 0, 503),
  });
  sockets.on("connection", (socket) => admit(datagramsOver(socket)));
  sockets.on("error", (error) => log.error({ err: error }, "listener failed"));
}
