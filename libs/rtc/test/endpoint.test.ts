import { execFile } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { MAX_MESSAGE_BYTES, SdpError } from "../src/index.ts";
import { connect, expectToCarry, watch } from "./rig/pair.ts";
import { startRelay } from "./rig/relay.ts";
import { seeded } from "./rig/seeded.ts";
import { HOST, listen, PATIENTLY, plainSocket } from "./rig/sockets.ts";

test("messages from empty to the largest arrive intact, though the sender reuses its buffer", async () => {
  const { client, server } = await connect();
  const messages = [0, 1, 1160, MAX_MESSAGE_BYTES].map((size) => new Uint8Array(seeded("sizes").bytes(size)));
  for (const message of messages) {
    const reused = message.slice();
    expect(client.channel.send(reused)).toBe(true);
    reused.fill(0);
  }
  await expect.poll(() => server.messages, PATIENTLY).toEqual(messages);
  expect(() => client.channel.send(new Uint8Array(MAX_MESSAGE_BYTES + 1))).toThrow(RangeError);
});

test("one endpoint offers and answers on the same port", async () => {
  const middle = await listen();
  for (const pair of await Promise.all([connect({ client: middle }), connect({ server: middle })])) {
    await expectToCarry(pair);
  }
});

test("a port in use is named", async () => {
  const { port } = await listen();
  await expect(listen({ port })).rejects.toMatchObject({
    code: "EADDRINUSE",
    message: `UDP port ${port} on ${HOST} is already in use`,
  });
});

test.for([
  ["client", "server"],
  ["server", "client"],
] as const)("when the %s closes, both sides hear of it once", async ([closer, other]) => {
  const pair = await connect();
  pair[closer].channel.close();
  pair[closer].channel.close();
  await expect.poll(() => pair[other].closes, PATIENTLY).toEqual(["remote"]);
  expect(pair[closer].closes).toEqual(["local"]);
  expect(pair[other].channel.send(Uint8Array.of(1))).toBe(false);
});

test("a closed endpoint tells its peers, frees its port and takes no more", async () => {
  const { client, server } = await connect();
  await server.endpoint.close();
  await expect.poll(() => client.closes, PATIENTLY).toEqual(["remote"]);
  await expect(server.endpoint.offer()).rejects.toThrow("closed");
  expect((await listen({ port: server.endpoint.port })).port).toBe(server.endpoint.port);
});

test("an offer cannot aim packets at its candidates, and times out if nobody comes", async () => {
  const target = await plainSocket();
  const server = await listen({ handshakeTimeoutMs: 1000 });
  const { sdp } = await (await listen()).offer();
  const { channel } = await server.answer(`${sdp}a=candidate:1 1 udp 1 ${HOST} ${target.port} typ host\r\n`);
  const { closes } = watch(server, channel);
  await expect.poll(() => closes, PATIENTLY).toEqual(["handshake-timeout"]);
  expect(target.received).toEqual([]);
});

test("an answer with no usable address closes the offer's channel", async () => {
  const offer = await (await listen()).offer();
  const { sdp } = await (await listen()).answer(offer.sdp);
  await expect(offer.accept(sdp.replace(/^a=candidate.*\r\n/m, ""))).rejects.toThrow(SdpError);
  expect(offer.channel.state).toBe("closed");
});

test("traffic holds off the idle timeout, and a vanished peer meets it", async () => {
  const relay = await startRelay();
  const { client, server } = await connect({ relay, server: await listen({ idleTimeoutMs: 1500 }) });
  for (let i = 0; i < 40; i++) {
    client.channel.send(Uint8Array.of(i));
    await sleep(50);
  }
  expect(server.closes).toEqual([]);
  relay.lossShare = 1;
  await expect.poll(() => server.closes, PATIENTLY).toEqual(["idle-timeout"]);
});

test("forgeries from a vanished peer's address do not hold off the idle timeout", async () => {
  const relay = await startRelay();
  const { client, server } = await connect({ relay, server: await listen({ idleTimeoutMs: 1500 }) });
  relay.tamper = (datagram) => [Buffer.from(datagram).fill(0, datagram.length - 16), Buffer.from("noise")];
  await expect
    .poll(() => {
      client.channel.send(Uint8Array.of(1));
      return server.closes;
    }, PATIENTLY)
    .toEqual(["idle-timeout"]);
});

test.for(["client", "server"])("no channel opens if the %s's certificate is not the one described", async (forged) => {
  const as = (side, sdp) => (side === forged ? sdp.replace(/(?<=sha-256 )\S+/, Array(32).fill("A1").join(":")) : sdp);
  const [client, server] = [await listen(), await listen()];
  const offer = await client.offer();
  const answer = await server.answer(as("client", offer.sdp));
  const checking = forged === "client" ? watch(server, answer.channel) : watch(client, offer.channel);
  const opened = [];
  for (const { channel } of [offer, answer]) channel.onOpen = () => opened.push(channel);
  await offer.accept(as("server", answer.sdp));
  await expect.poll(() => checking.closes, PATIENTLY).toEqual(["failed"]);
  expect(opened).toEqual([]);
});

test("a callback that throws closes its channel and hands over the error", async () => {
  const { client, server } = await connect();
  const error = new Error("bad record");
  server.channel.onMessage = () => {
    throw error;
  };
  const closed = new Promise((resolve) => {
    server.channel.onClose = (...outcome) => resolve(outcome);
  });
  client.channel.send(Uint8Array.of(1));
  expect(await closed).toEqual(["callback-error", error]);
});

test("a process opens no other socket, looks up no name, and holds nothing after closing at any stage", async () => {
  const script = fileURLToPath(new URL("rig/whole-life.ts", import.meta.url));
  const { stdout } = await promisify(execFile)(process.execPath, [script], { timeout: 50_000 });
  expect(JSON.parse(stdout)).toEqual({ extraSockets: 0, lookups: 0, held: [] });
});
