/** Whatever is sent to a proxy's ports costs the sender its connection at worst. */
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { connect } from "node:net";
import { postOffer } from "@nearfield/client";
import type { ProxyEndpoint } from "@nearfield/control";
import { RtcEndpoint } from "@nearfield/rtc";
import { DATAGRAM_LIMIT_BYTES } from "@nearfield/runtime";
import { createRandom } from "@nearfield/world";
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from "vitest";
import { fieldOf } from "./field.ts";
import { endpointOf, joinAs, openChannel, openSocket } from "./player.ts";
import { startWorldOn, type World } from "./world.ts";

const MAP = fieldOf(32, 16, {
  S: [
    { x: 8, y: 8 },
    { x: 20, y: 8 },
  ],
  $: [{ x: 1, y: 1 }],
});

/** Packet 1000, acknowledging nothing, with no events. Messages follow. */
const PACKET_HEADER = [0xe8, 0x03, 0, 0, 0, 0, 0];
const NON_FINITE = new Uint8Array(
  Float64Array.of(Number.NaN, Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY).buffer,
);
const BAD_DATAGRAMS: [string, Uint8Array][] = [
  ["a truncated packet", Uint8Array.of(1)],
  ["an unknown message", Uint8Array.of(...PACKET_HEADER, 0x7f)],
  ["a record of non-finite floats", Uint8Array.of(...PACKET_HEADER, 2, ...NON_FINITE)],
  ["a number without end", new Uint8Array(DATAGRAM_LIMIT_BYTES).fill(0xff)],
];

let world: World;
let proxyUrl: string;
let endpoint: ProxyEndpoint;

beforeAll(async () => {
  world = await startWorldOn(MAP, "--rules", "treasure");
  proxyUrl = world.proxies[0].url;
  endpoint = await endpointOf(world.url);
});
afterAll(() => world.stop());

// Throughout each test, someone on the same proxy plays on, as seen from the other proxy.
beforeEach(async () => {
  const [walker, watcher] = [await joinAs("Walker", world, 0), await joinAs("Watcher", world, 1)];
  onTestFinished(async () => {
    const { id, x, y } = walker.scene().self.avatar;
    // The last test's walker may still be standing there, and a walk to an occupied place is given up.
    await expect
      .poll(() => walker.scene().avatars.filter((other) => Math.hypot(other.x - x, other.y - y - 1) < 0.8))
      .toEqual([]);
    walker.walkTo(x, y + 1);
    await expect.poll(() => watcher.scene().avatars.find((avatar) => avatar.id === id)?.y).toBeCloseTo(y + 1, 0);
    expect(walker.client.takeEvents()).not.toContainEqual({ type: "lost" });
    expect(world.log().filter((line) => line.level >= 50)).toEqual([]);
  });
});

test.each([
  ["not JSON", "{", 400],
  ["no offer", '{"sdp":1e999}', 400],
  ["not SDP", '{"sdp":"hello","ticket":"TICKET"}', 400],
  ["without a ticket", '{"sdp":"hello"}', 401],
  ["too large", JSON.stringify({ sdp: "v".repeat(20_000) }), 413],
])("an offer that is %s is refused, readably from any origin", async (_name, body, status) => {
  const response = await fetch(`${proxyUrl}/rtc`, { method: "POST", body: body.replace("TICKET", endpoint.ticket) });
  expect(response.status).toBe(status);
  expect(response.headers.get("access-control-allow-origin")).toBe("*");
});

test.each([
  "\x00\xff not HTTP at all\r\n\r\n",
  "GET //[ HTTP/1.1\r\nHost: a\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n",
])("bad request %# is refused", async (request) => {
  const socket = connect(Number(new URL(proxyUrl).port), "127.0.0.1").end(request);
  expect(Buffer.concat(await socket.toArray()).toString()).toMatch(/^HTTP\/1.1 400/);
});

test.each([
  ...BAD_DATAGRAMS,
  ["nothing", new Uint8Array()],
  ["too much", new Uint8Array(DATAGRAM_LIMIT_BYTES + 1)],
  ["text", "hello"],
])("a WebSocket that sends %s is closed", async (_name, message) => {
  const socket = await openSocket(endpoint);
  socket.send(message);
  // Well before the proxy would close it for its silence.
  await expect.poll(() => socket.readyState, { timeout: 4000 }).toBe(socket.CLOSED);
});

test.each(BAD_DATAGRAMS)("a data channel that sends %s is closed", async (_name, bytes) => {
  const channel = await openChannel(endpoint);
  channel.send(bytes);
  await expect.poll(() => channel.state, { timeout: 4000 }).toBe("closed");
});

test("a player who turns to sending noise loses the connection", async () => {
  const random = createRandom(1);
  const { client, connection } = await joinAs("Noisy", world);
  for (let packet = 0; packet < 100; packet++) {
    const noise = Array.from({ length: 24 }, () => Math.floor(random() * 256));
    connection.send(Uint8Array.of(packet, 4, ...PACKET_HEADER.slice(2), packet % 13, ...noise));
  }
  await expect.poll(() => client.takeEvents()).toContainEqual({ type: "lost" });
});

test("a WebSocket that never speaks is closed", async () => {
  const socket = await openSocket(endpoint);
  await expect.poll(() => socket.readyState).toBe(socket.CLOSED);
});

async function udpPortOf(endpoint: ProxyEndpoint): Promise<number> {
  const rtc = await RtcEndpoint.listen({ host: "127.0.0.1", port: 0 });
  onTestFinished(() => rtc.close());
  const sdp = await postOffer(endpoint, (await rtc.offer()).sdp);
  return Number(/ 127\.0\.0\.1 (\d+) typ host/.exec(sdp)?.[1]);
}

test("noise on the UDP port gets no answer", async () => {
  const port = await udpPortOf(endpoint);
  const random = createRandom(2);
  const socket = createSocket("udp4");
  onTestFinished(() => void socket.close());
  const answers: Buffer[] = [];
  socket.on("message", (answer) => answers.push(answer));
  await once(socket.bind(0, "127.0.0.1"), "listening");
  // The first byte tells STUN from DTLS and the rest.
  for (let first = 0; first < 256; first++) {
    const noise = Array.from({ length: first === 0 ? 9000 : first }, () => Math.floor(random() * 256));
    socket.send(Uint8Array.of(first, ...noise), port, "127.0.0.1");
  }
  await openChannel(endpoint);
  expect(answers).toEqual([]);
});
