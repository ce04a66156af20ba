import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Protocol } from "@colyseus/core";
import {
  createLog,
  decodeSignal,
  encodeSignal,
  FRAME,
  FRAME_LIMIT_BYTES,
  fetchListing,
  SIGNAL,
} from "@nearfield/driver";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { WebSocket } from "ws";
import { startWorldServer, type WorldServer } from "../src/index.ts";

const SECRET = "a secret for this test";
const AUTHORIZED = { Authorization: `Bearer ${SECRET}` };
const SCRIPT = "console.log('nearfield');\n".repeat(200);
const mapText = `format: 1\nrules: treasure\nmap\n${`${".".repeat(64)}\n`.repeat(16)}`;
const spec = { mapName: "field", mapText, settings: { servers: 2 } };

let world: WorldServer;
let pageFolder: string;

beforeAll(async () => {
  pageFolder = mkdtempSync(join(tmpdir(), "nearfield-"));
  mkdirSync(join(pageFolder, "assets"));
  writeFileSync(join(pageFolder, "index.html"), "<h1>Nearfield</h1>");
  writeFileSync(join(pageFolder, "assets/page-1234.js"), SCRIPT);
  const log = createLog("test", "silent");
  world = await startWorldServer({ host: "127.0.0.1", port: 0, spec, secret: SECRET, pageFolder, log });
});

afterAll(async () => {
  await world.close();
  rmSync(pageFolder, { recursive: true });
});

function post(path: string, body: string, headers: Record<string, string> = AUTHORIZED): Promise<Response> {
  return fetch(world.url + path, { method: "POST", body, headers: { "Content-Type": "application/json", ...headers } });
}

function card(id: number, host?: string): string {
  return JSON.stringify({ id, name: `Proxy ${id}`, host, port: 4000 + id });
}

async function seatUrl(room: string, id: number, host?: string): Promise<string> {
  const seat = await (await post(`/matchmake/joinById/${room}`, card(id, host))).json();
  return `${world.url}/${seat.processId}/${seat.roomId}?sessionId=${seat.sessionId}`;
}

/** Joins by hand, since the SDK would not send what these tests need to. */
async function joinAsProxy(room: string, id: number, host?: string): Promise<WebSocket> {
  const socket = new WebSocket(await seatUrl(room, id, host), { headers: AUTHORIZED });
  onTestFinished(() => socket.terminate());
  await once(socket, "message");
  socket.send(Uint8Array.of(Protocol.JOIN_ROOM));
  return socket;
}

function message(type: number, bytes: Uint8Array): Buffer {
  return Buffer.concat([Uint8Array.of(Protocol.ROOM_DATA_BYTES, type), bytes]);
}

async function exchange(request: string): Promise<string> {
  const socket = connect(world.port, "127.0.0.1").end(request);
  return Buffer.concat(await socket.toArray().catch(() => [])).toString();
}

describe("the site", () => {
  test("assets are compressed and kept, and the page is checked on every visit", async () => {
    const asset = await fetch(`${world.url}/assets/page-1234.js`);
    expect(asset.headers.get("content-encoding")).toMatch(/gzip|br/);
    expect(asset.headers.get("cache-control")).toContain("immutable");
    expect(await asset.text()).toBe(SCRIPT);
    expect((await fetch(world.url)).headers.get("cache-control")).toBe("no-cache");
  });

  test("an unknown page is the app's to route, and an unknown file is missing", async () => {
    expect(await (await fetch(`${world.url}/lab/crowd`)).text()).toBe("<h1>Nearfield</h1>");
    expect((await fetch(`${world.url}/assets/page-old.js`)).status).toBe(404);
  });

  test("world.json lists a proxy while it is in the match room", async () => {
    const socket = await joinAsProxy("match-0", 3, "::1");
    expect(await fetchListing(world.url)).toEqual({
      id: expect.any(String),
      spec,
      proxies: [{ id: 3, name: "Proxy 3", url: "http://[::1]:4003" }],
    });
    socket.terminate();
    await expect.poll(async () => (await fetchListing(world.url)).proxies).toEqual([]);
  });

  test("a proxy on every interface is listed under the name that the player used", async () => {
    await joinAsProxy("match-0", 4);
    const answer = await exchange("GET /world.json HTTP/1.0\r\nHost: game.example:2567\r\n\r\n");
    expect(answer).toContain('"url":"http://game.example:4004"');
  });

  test.each([
    "\x00\xff not HTTP at all\r\n\r\n",
    "GET /%E0%A4%A HTTP/1.1\r\nHost: a\r\n\r\n",
    "GET /../../package.json HTTP/1.1\r\nHost: a\r\n\r\n",
    "POST /matchmake/create/match HTTP/1.1\r\nHost: [not a host\r\nContent-Length: 0\r\n\r\n",
    `GET / HTTP/1.1\r\nHost: a\r\nCookie: ${"x".repeat(40_000)}\r\n\r\n`,
    "GET //[ HTTP/1.1\r\nHost: a\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n",
  ])("bad request %# gets no content and no stack trace", async (request) => {
    const answer = await exchange(request);
    expect(answer).toMatch(/^(HTTP\/1.1 4\d\d|$)/);
    expect(answer).not.toContain("node_modules");
    expect((await fetch(world.url)).status).toBe(200);
  });
});

describe("the gate", () => {
  test.each([{}, { Authorization: "Bearer a guess" }])("no seat is given for %o", async (headers) => {
    expect((await post("/matchmake/joinById/server-0", card(0), headers)).status).toBe(401);
  });

  test("a reserved seat cannot be taken without the secret", async () => {
    await expect(once(new WebSocket(await seatUrl("server-0", 0)), "open")).rejects.toThrow("socket hang up");
  });

  test.each(["create/server", "joinOrCreate/match", "joinById/server-2"])("not even a proxy may %s", async (path) => {
    expect((await post(`/matchmake/${path}`, card(0))).status).toBe(404);
  });

  test.each([
    ["{", 400],
    ['{"id":1e999,"name":"","port":1}', 400],
    [JSON.stringify({ name: "x".repeat(5000) }), 413],
  ])("bad card %# is refused", async (body, status) => {
    expect((await post("/matchmake/joinById/match-0", body)).status).toBe(status);
  });
});

describe.each(["match-0", "server-1"])("room %s", (room) => {
  test.each([
    ["an empty message", Buffer.alloc(0)],
    ["a type that claims to be 4 GB long", Buffer.of(Protocol.ROOM_DATA, 0xdb, 0xff, 0xff, 0xff, 0xff)],
    ["an unknown type", message(9, Buffer.of(1))],
    ["an oversized frame", message(FRAME, Buffer.alloc(FRAME_LIMIT_BYTES + 1))],
    ["a frame of NaNs", message(FRAME, Buffer.alloc(64, 0xff))],
    ["a signal that is not JSON", message(SIGNAL, Buffer.from("{"))],
    ["a signal for peer Infinity", message(SIGNAL, Buffer.from('{"kind":"offer","peer":1e999,"attempt":0,"sdp":""}'))],
  ])("drops the sender of %s, and nobody else", async (_name, bytes) => {
    const bystander = await joinAsProxy(room, 0);
    const sender = await joinAsProxy(room, 1);
    sender.send(bytes);
    await once(sender, "close");
    bystander.ping();
    await once(bystander, "pong");
    expect(bystander.readyState).toBe(WebSocket.OPEN);
  });

  test("a proxy that joins again displaces its old connection", async () => {
    const old = await joinAsProxy(room, 2);
    const closed = once(old, "close");
    const fresh = await joinAsProxy(room, 2);
    await closed;
    expect(fresh.readyState).toBe(WebSocket.OPEN);
  });
});

test("the match room relays a signal under its true sender's id", async () => {
  const [sender, receiver] = [await joinAsProxy("match-0", 5), await joinAsProxy("match-0", 6)];
  const heard: unknown[] = [];
  receiver.on("message", (bytes: Buffer) => bytes[1] === SIGNAL && heard.push(decodeSignal(bytes.subarray(2))));
  sender.send(message(SIGNAL, encodeSignal({ kind: "offer", peer: 6, attempt: 1, sdp: "v=0" })));
  await expect.poll(() => heard).toEqual([{ kind: "offer", peer: 5, attempt: 1, sdp: "v=0" }]);
});
