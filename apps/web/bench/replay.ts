/**
 * A battle too large to run live beside a browser on a small machine. The production cores and bots fight it on the
 * virtual network, and what the proxy sent to a spectator is then served to the page at its own pace.
 */
import { once } from "node:events";
import { readFileSync } from "node:fs";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { ClientCore } from "@nearfield/client-core";
import { TICKETS_PATH, type TicketedProxy } from "@nearfield/control/ticket-request";
import { createGame } from "@nearfield/games";
import { Stage } from "@nearfield/lab";
import { type Address, addressOf } from "@nearfield/protocol";
import type { GameSpec } from "@nearfield/rules";
import express from "express";
import { type WebSocket, WebSocketServer } from "ws";

const MUSTER_MS = 4000;

class Recorder extends ClientCore {
  readonly packets: { readonly atMs: number; readonly bytes: Uint8Array }[] = [];

  override receive(from: Address, bytes: Uint8Array, nowMs: number): void {
    this.packets.push({ atMs: nowMs, bytes: Uint8Array.from(bytes) });
    super.receive(from, bytes, nowMs);
  }
}

function record(spec: GameSpec, bots: number, lengthMs: number): Recorder["packets"] {
  const game = createGame(spec);
  const stage = new Stage({ game, proxies: 1, seed: 1, conditions: () => ({ delayMs: 5 }) });
  for (let bot = 0; bot < bots; bot++) stage.join(0);
  stage.network.runFor(MUSTER_MS);
  const recorder = new Recorder(game, {
    key: "a spectator's key",
    name: "Recorder",
    className: "mage",
    spectator: true,
  });
  const host = stage.network.add(addressOf("client", bots), recorder);
  for (const proxy of stage.proxies) stage.network.connect(host, proxy);
  stage.network.runFor(lengthMs);
  return recorder.packets;
}

function playBack(packets: Recorder["packets"], socket: WebSocket): void {
  let heard: Uint8Array = Uint8Array.of(0, 0);
  socket.on("message", (packet: Buffer) => {
    heard = packet.subarray(0, 2);
  });
  const send = (bytes: Uint8Array): void => {
    // A packet opens with its number and the one it acknowledges, which must be this page's and not the recorder's.
    bytes.set(heard, 2);
    socket.send(bytes);
  };
  const timers = packets.map(({ atMs, bytes }) => setTimeout(send, atMs - MUSTER_MS, bytes));
  socket.on("close", () => timers.forEach(clearTimeout));
}

export async function serveReplay(mapFile: string, bots: number, lengthMs: number) {
  const spec = { mapName: "arena", mapText: readFileSync(mapFile, "utf8"), settings: { servers: 1 } };
  const packets = record(spec, bots, lengthMs);
  const server = express()
    .get("/world.json", (_, response) => response.json({ id: "replay", spec, proxies, distances: [] }))
    .post(TICKETS_PATH, (_, response) => response.json({ world: "replay", key: "", proxies, turns: [""] }))
    .get("/ping", (_, response) => response.sendStatus(204))
    .use(express.static(join(import.meta.dirname, "../dist")))
    .listen(0, "127.0.0.1");
  await once(server, "listening");
  const url: string = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const proxies: TicketedProxy[] = [{ id: 0, name: "Replay", url, ticket: "unchecked" }];
  new WebSocketServer({ server }).on("connection", (socket) => playBack(packets, socket));
  return { url, stop: async (): Promise<void> => void server.close() };
}
