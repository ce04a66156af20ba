/**
 * Each proxy's `/ping`, `/rtc` and `/ws`, offered at the world's origin. All of it travels on the connection that the
 * proxy itself made to the match room, so the world calls no address that a proxy or a player names. A proxy
 * is told a caller's address only with a ticket that the world signed for it.
 */
import { type IncomingMessage, STATUS_CODES } from "node:http";
import type { Duplex } from "node:stream";
import { LISTENER_SOCKET_OPTIONS, Offer, ticketOf } from "@nearfield/control";
import { BUSY, type Connection, datagramsOver, sourceOf } from "@nearfield/runtime";
import express, { type Router } from "express";
import { RateLimiterMemory } from "rate-limiter-flexible";
import { type WebSocket, WebSocketServer } from "ws";
import type { MatchRoom } from "./match-room.ts";
import { withinRate } from "./public-limits.ts";
import type { TicketIssuer } from "./ticket-issuer.ts";

/** Enough for 20 pages behind one address to measure three proxies each, and join. `duration` is in seconds. */
const REQUESTS_PER_SOURCE = { points: 200, duration: 10 };
const SOCKETS_PER_SOURCE = 32;
const DATAGRAMS_PER_SECOND = 300;

export interface Relay {
  readonly routes: Router;
  upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): Promise<void>;
}

/** Drops a player's excess here, before it takes room on a connection that all of a proxy's players share. */
function paced(socket: WebSocket): Connection {
  const inner = datagramsOver(socket);
  const outer: Connection = { send: inner.send, close: inner.close };
  let second = 0;
  let taken = 0;
  inner.onMessage = (bytes) => {
    const now = Math.floor(performance.now() / 1000);
    taken = now === second ? taken + 1 : 1;
    second = now;
    if (taken <= DATAGRAMS_PER_SECOND) outer.onMessage?.(bytes);
  };
  inner.onClose = (reason) => outer.onClose?.(reason);
  return outer;
}

export interface Callers {
  /** Nothing for the world's own bots, who get sockets only, and no limits. */
  addressOf(request: IncomingMessage): string | undefined;
  isUnlimited(address: string): boolean;
}

export function openRelay(match: MatchRoom, tickets: TicketIssuer, { addressOf, isUnlimited }: Callers): Relay {
  /** What a caller's limits are counted by, if it has any. */
  const limitedSource = (address: string | undefined): string | undefined =>
    address === undefined || isUnlimited(address) ? undefined : sourceOf(address);
  const requests = new RateLimiterMemory(REQUESTS_PER_SOURCE);

  const routes = express.Router();
  routes.use("/relay/:proxy", async (request, response, next) => {
    const address = addressOf(request);
    response.set("Cache-Control", "no-store");
    if (address === undefined) return void response.sendStatus(404);
    const source = limitedSource(address);
    if (source && !(await withinRate(requests, source))) return void response.sendStatus(429);
    response.locals.address = address;
    next();
  });
  routes.get("/relay/:proxy/ping", async (request, response) => {
    const line = match.lineTo(Number(request.params.proxy));
    if (line && !line.allows(response.locals.address)) return void response.sendStatus(403);
    const reply = await line?.ask({ kind: "ping" });
    response.sendStatus(reply?.status ?? 404);
  });
  routes.post("/relay/:proxy/rtc", express.json({ limit: "16kb", type: () => true }), async (request, response) => {
    const offer = Offer.safeParse(request.body);
    if (!offer.success) return void response.sendStatus(400);
    const line = match.lineTo(Number(request.params.proxy));
    if (line && !tickets.isFor(line.card.id, offer.data.ticket)) return void response.sendStatus(401);
    const reply = await line?.ask({ kind: "offer", address: response.locals.address, ...offer.data });
    if (reply?.status === 200) response.json({ sdp: reply.sdp });
    else if (reply?.busy) response.status(503).type("text").send(BUSY.reason);
    else response.sendStatus(reply?.status ?? 404);
  });
  routes.use("/relay", (_request, response) => void response.sendStatus(404));

  const sockets = new WebSocketServer({ ...LISTENER_SOCKET_OPTIONS, noServer: true, clientTracking: false });
  const openBySource = new Map<string, number>();
  const count = (source: string, change: number): void => {
    const open = (openBySource.get(source) ?? 0) + change;
    if (open > 0) openBySource.set(source, open);
    else openBySource.delete(source);
  };

  return {
    routes,
    async upgrade(request, socket, head) {
      const refuse = (status: number): void =>
        void socket.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`, () =>
          socket.destroy(),
        );
      const address = addressOf(request);
      const source = limitedSource(address);
      // Only a browser sends an origin, and a page must not pass for a bot by calling the loopback port.
      if (address === undefined && request.headers.origin !== undefined) return refuse(403);
      if (source && !(await withinRate(requests, source))) return refuse(429);
      if (source && (openBySource.get(source) ?? 0) >= SOCKETS_PER_SOURCE) return refuse(429);
      const line = match.lineTo(Number(/^\/relay\/(\d+)\/ws$/.exec(request.url ?? "")?.[1]));
      if (!line) return refuse(404);
      const ticket = ticketOf(request);
      if (!tickets.isFor(line.card.id, ticket)) return refuse(401);
      if (!line.takesSockets) return refuse(503);
      sockets.handleUpgrade(request, socket, head, (player) => {
        if (source) {
          count(source, 1);
          player.once("close", () => count(source, -1));
        }
        line.carry(paced(player), address, ticket);
      });
    },
  };
}
