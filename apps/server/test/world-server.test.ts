import { once } from "node:events";
import { connect } from "node:net";
import { Protocol } from "@colyseus/core";
import {
  decodeSignal,
  encodeNotice,
  encodeSignal,
  enrol,
  FRAME,
  fetchListing,
  NOTICE,
  RELAYED,
  refusalIn,
  SIGNAL,
  TokenRefused,
} from "@nearfield/control";
import { PROTOCOL_VERSION } from "@nearfield/protocol";
import { FRAME_LIMIT_BYTES } from "@nearfield/runtime";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { WebSocket } from "ws";
import { Keyring } from "../src/index.ts";
import {
  bearer,
  card,
  exchange,
  joinAsProxy,
  keyring,
  message,
  PATIENT,
  post,
  SCRIPT,
  seatUrl,
  spec,
  tokens,
  world,
  worldId,
} from "./running-world.ts";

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
    const socket = await joinAsProxy("match-0", 3, "http://[::1]:4003");
    expect(await fetchListing(world.url)).toEqual({
      protocol: PROTOCOL_VERSION,
      distances: [{ proxy: 3, peersMs: {} }],
      id: expect.any(String),
      spec,
      locked: false,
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

  test("a reserved seat cannot be taken without a token", async () => {
    await expect(once(new WebSocket(await seatUrl("server-0", 0)), "open")).rejects.toThrow("socket hang up");
  });

  test.each(["create/server", "joinOrCreate/match", "joinById/server-2"])("not even a proxy may %s", async (path) => {
    expect((await post(`/matchmake/${path}`, card(0))).status).toBe(404);
  });

  test.each([
    ["{", 400],
    ['{"world":"","instance":"","rules":{},"port":1e999}', 400],
    ['{"world":"","instance":"","rules":{},"url":"javascript:alert(1)"}', 400],
    ['{"world":"","instance":"","rules":{"A":"\\u001b[2J"}}', 400],
    ['{"world":"an earlier run","instance":"","rules":{}}', 409],
    [JSON.stringify({ name: "x".repeat(40_000) }), 413],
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
    ["a notice that is not JSON", message(NOTICE, Buffer.from("{"))],
    ["a relayed datagram with no socket", message(RELAYED, Buffer.of(1))],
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

  test("a second proxy with the same token gets no seat while the first answers", async () => {
    const first = await joinAsProxy(room, 2);
    const answer = await post(`/matchmake/joinById/${room}`, card(2, undefined, { instance: "second" }), bearer(2));
    expect([refusalIn(answer), first.readyState]).toEqual(["token-in-use", WebSocket.OPEN]);
  });

  test("a proxy that joins again displaces its old connection", async () => {
    const old = await joinAsProxy(room, 2);
    const closed = once(old, "close");
    const fresh = await joinAsProxy(room, 2);
    expect(`${(await closed)[1]}`).toContain("another proxy has joined with this token");
    expect(fresh.readyState).toBe(WebSocket.OPEN);
  });
});

test("a proxy whose machine has died, leaving its socket open, loses its seat to its successor", async () => {
  (await joinAsProxy("match-0", 2)).pause();
  const answer = await post("/matchmake/joinById/match-0", card(2, undefined, { instance: "second" }), bearer(2));
  expect(await answer.json()).toHaveProperty("sessionId");
}, 20_000);

test("a proxy that talks before it acknowledges its seat is cut off", async () => {
  const socket = new WebSocket(await seatUrl("match-0", 1), { headers: bearer(1) });
  onTestFinished(() => socket.terminate());
  await once(socket, "message");
  socket.send(message(NOTICE, encodeNotice({ kind: "drain" })));
  await expect.poll(() => socket.readyState, PATIENT).toBe(WebSocket.CLOSED);
});

test("a proxy that never acknowledges its seat is cut off, and one that does stays", async () => {
  const url = await seatUrl("match-0", 1);
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const mute = new WebSocket(url, { headers: bearer(1) });
  onTestFinished(() => mute.terminate());
  await once(mute, "message");
  const sound = await joinAsProxy("match-0", 2);
  sound.ping();
  await once(sound, "pong");
  vi.advanceTimersByTime(10_000);
  vi.useRealTimers();
  await expect.poll(() => mute.readyState, PATIENT).toBe(WebSocket.CLOSED);
  expect(sound.readyState).toBe(WebSocket.OPEN);
});

test.each([
  ["192.0.2.1", "https://192.0.2.1:2570", true],
  ["2001:db8::1", "http://[2001:db8::2]", true],
  ["192.0.2.1", "https://192.0.2.2:2570", false],
  ["192.0.2.1", "http://localhost:8080", false],
  ["192.0.2.1", undefined, false],
  ["unknown", "https://192.0.2.2:2570", false],
])("a proxy that calls from %s and names %s is listed with a URL: %s", async (address, url, kept) => {
  const headers = { ...bearer(2), "X-Forwarded-For": address };
  const listed = async () => (await fetchListing(world.url)).proxies.filter(({ id }) => id === 2);
  await expect.poll(listed, PATIENT).toEqual([]);
  const seat = await (await post("/matchmake/joinById/match-0", card(2, url), headers)).json();
  const socket = new WebSocket(`${world.url}/${seat.processId}/${seat.roomId}?sessionId=${seat.sessionId}`, {
    headers,
  });
  onTestFinished(() => socket.terminate());
  await expect.poll(listed, PATIENT).toEqual([{ id: 2, name: "Proxy 2", url: kept ? url : undefined }]);
});

test.each(["/reboot?", "?a=", "#", "@192.0.2.2"])("a proxy's URL may not go on with %s", async (rest) => {
  expect((await post("/matchmake/joinById/match-0", card(2, `http://192.0.2.1${rest}`), bearer(2))).status).toBe(400);
});

test("the match room relays a signal under its true sender's id and address", async () => {
  const [sender, receiver] = [await joinAsProxy("match-0", 5), await joinAsProxy("match-0", 6)];
  const heard: unknown[] = [];
  receiver.on("message", (bytes: Buffer) => bytes[1] === SIGNAL && heard.push(decodeSignal(bytes.subarray(2))));
  sender.send(message(SIGNAL, encodeSignal({ kind: "offer", peer: 6, attempt: 1, sdp: "v=0", address: "10.0.0.1" })));
  await expect.poll(() => heard).toEqual([{ kind: "offer", peer: 5, attempt: 1, sdp: "v=0", address: "127.0.0.1" }]);
});

test.each([2, 99])("a proxy of protocol version %i is told the world's, and nothing else", async (theirs) => {
  const answer = await fetch(`${world.url}/api/enrolment?protocol=${theirs}`, { headers: bearer(7) });
  expect([answer.status, await answer.json()]).toEqual([200, { protocol: PROTOCOL_VERSION }]);
});

describe("tokens", () => {
  test("the token and not the card says who a proxy is", async () => {
    expect(await enrol(world.url, tokens[7])).toEqual({
      directory: expect.objectContaining({ world: worldId, servers: [] }),
      protocol: PROTOCOL_VERSION,
      id: 7,
      name: "Proxy 7",
      world: worldId,
      spec,
      ticketKey: keyring.tickets.publicKey,
    });
    const claim = card(7, undefined, { id: 1, name: "Proxy 1", port: undefined });
    const seat = await (await post("/matchmake/joinById/match-0", claim, bearer(7))).json();
    const socket = new WebSocket(`${world.url}/${seat.processId}/${seat.roomId}?sessionId=${seat.sessionId}`, {
      headers: bearer(7),
    });
    onTestFinished(() => socket.terminate());
    await expect
      .poll(async () => (await fetchListing(world.url)).proxies, PATIENT)
      .toEqual([{ id: 7, name: "Proxy 7" }]);
  });

  test("neither the admin's token nor another world's is a proxy's", async () => {
    const foreign = await (await Keyring.throwaway()).issue("Proxy 0");
    for (const token of [foreign.token, await keyring.adminToken()]) {
      await expect(enrol(world.url, token)).rejects.toThrow("did not issue");
    }
    expect(await keyring.admitsAdmin(tokens[0])).toBe(false);
  });

  test("a revoked proxy is put out of every room, and cannot take a seat that it had reserved", async () => {
    const sockets = [await joinAsProxy("match-0", 8), await joinAsProxy("server-1", 8)];
    const reserved = await seatUrl("server-0", 8);
    await keyring.revoke("Proxy 8");
    await Promise.all(sockets.map((socket) => once(socket, "close")));
    await expect(enrol(world.url, tokens[8])).rejects.toThrow(TokenRefused);
    await expect(once(new WebSocket(reserved, { headers: bearer(8) }), "open")).rejects.toThrow("socket hang up");
  });
});

describe("pipelined requests", () => {
  async function answersTo(count: number): Promise<number> {
    const request = "GET /assets/page-1234.js HTTP/1.1\r\nHost: world\r\n";
    const socket = connect(world.port, "127.0.0.1");
    let text = "";
    socket.on("data", (data) => (text += data)).on("error", () => {});
    socket.write(`${`${request}\r\n`.repeat(count - 1)}${request}Connection: close\r\n\r\n`);
    await new Promise((resolve) => socket.once("close", resolve));
    return text.split("HTTP/1.1 200").length - 1;
  }

  test("a few are all answered", async () => {
    expect(await answersTo(10)).toBe(10);
  });

  test("too many close the connection", async () => {
    expect(await answersTo(100)).toBe(0);
  });
});
