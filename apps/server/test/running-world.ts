/** A world server that runs for as long as the test file that imports this, and the means to join it as a proxy. */
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Protocol } from "@colyseus/core";
import { fetchListing, rulebookOf } from "@nearfield/control";
import { createGame } from "@nearfield/games";
import { createLog } from "@nearfield/runtime";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import { WebSocket } from "ws";
import { Keyring, startWorldServer, type WorldServer } from "../src/index.ts";

export const PATIENT = { timeout: 10_000 };
export const SCRIPT = "console.log('nearfield');\n".repeat(200);
const mapText = `format: 1\nrules: treasure\nmap\n${`${".".repeat(64)}\n`.repeat(16)}`;
export const spec = { mapName: "field", mapText, settings: { servers: 2 } };
export const rules = rulebookOf(createGame(spec));

export let world: WorldServer;
let pageFolder: string;
export let keyring: Keyring;
export let worldId: string;
/** By proxy id. */
export const tokens: string[] = [];

beforeAll(async () => {
  pageFolder = mkdtempSync(join(tmpdir(), "nearfield-"));
  mkdirSync(join(pageFolder, "assets"));
  writeFileSync(join(pageFolder, "index.html"), "<h1>Nearfield</h1>");
  writeFileSync(join(pageFolder, "assets/page-1234.js"), SCRIPT);
  const log = createLog("test", "silent");
  keyring = await Keyring.throwaway();
  for (let id = 0; id < 9; id++) tokens.push((await keyring.issue(`Proxy ${id}`)).token);
  const trustProxy = ["loopback"];
  world = await startWorldServer({
    host: "127.0.0.1",
    port: 0,
    spec,
    keyring,
    trustProxy,
    unlimited: ["192.0.2.99"],
    pageFolder,
    log,
  });
  worldId = (await fetchListing(world.url)).id;
});

afterAll(async () => {
  await world.close();
  rmSync(pageFolder, { recursive: true });
});

export function bearer(id: number): Record<string, string> {
  return { Authorization: `Bearer ${tokens[id]}` };
}

export function post(path: string, body: string, headers: Record<string, string> = bearer(0)): Promise<Response> {
  return fetch(world.url + path, { method: "POST", body, headers: { "Content-Type": "application/json", ...headers } });
}

export function card(id: number, url?: string, more = {}): string {
  return JSON.stringify({ world: worldId, instance: "first", rules, url, port: 4000 + id, ...more });
}

export async function seatUrl(room: string, id: number, url?: string): Promise<string> {
  const seat = await (await post(`/matchmake/joinById/${room}`, card(id, url), bearer(id))).json();
  return `${world.url}/${seat.processId}/${seat.roomId}?sessionId=${seat.sessionId}`;
}

/** Joins by hand, since the SDK would not send what these tests need to. */
export async function joinAsProxy(room: string, id: number, url?: string): Promise<WebSocket> {
  const socket = new WebSocket(await seatUrl(room, id, url), { headers: bearer(id) });
  onTestFinished(() => socket.terminate());
  await once(socket, "message");
  socket.send(Uint8Array.of(Protocol.JOIN_ROOM));
  return socket;
}

export function message(type: number, bytes: Uint8Array): Buffer {
  return Buffer.concat([Uint8Array.of(Protocol.ROOM_DATA_BYTES, type), bytes]);
}

export async function exchange(request: string): Promise<string> {
  const socket = connect(world.port, "127.0.0.1").end(request);
  return Buffer.concat(await socket.toArray().catch(() => [])).toString();
}
