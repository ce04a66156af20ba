import { randomBytes } from "node:crypto";
import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { classes, Message, methods, parseMessage } from "werift";
import { MAX_ADDRESSES_PER_CHANNEL } from "../src/limits.ts";
import { useSharedPort } from "../src/patches/use-shared-port.ts";
import { type Description, readSdp } from "../src/sdp.ts";
import { connect, expectToCarry, type Pair, signal } from "./rig/pair.ts";
import { startRelay } from "./rig/relay.ts";
import { seeded } from "./rig/seeded.ts";
import { HOST, listen, PATIENTLY, plainSocket } from "./rig/sockets.ts";

vi.mock("../src/patches/use-shared-port.ts", { spy: true });

function bindingRequest(username: string, password?: string): Message {
  const request = new Message(methods.BINDING, classes.REQUEST, randomBytes(12));
  request.setAttribute("USERNAME", `${username}:peer`).setAttribute("PRIORITY", 1);
  if (password) request.addMessageIntegrity(Buffer.from(password));
  return request.addFingerprint();
}

async function waitingAnswers(count: number): Promise<{ port: number; answers: Description[] }> {
  const server = await listen();
  const offer = await (await listen()).offer();
  const answers = await Promise.all(Array.from({ length: count }, () => server.answer(offer.sdp)));
  return { port: server.port, answers: answers.map(({ sdp }) => readSdp(sdp)) };
}

const answered = (received: Buffer[]) => received.map((datagram) => parseMessage(datagram)?.transactionIdHex);

test("500 clients on one port each get their own messages back", { timeout: 180_000 }, async () => {
  const server = await listen({ handshakeTimeoutMs: 170_000, idleTimeoutMs: 170_000 });
  const pairs: Pair[] = [];
  while (pairs.length < 500) {
    const batch = Array.from({ length: 25 }, async () =>
      connect({ server, client: await listen({ idleTimeoutMs: 170_000 }) }),
    );
    pairs.push(...(await Promise.all(batch)));
  }
  for (const [index, { client, server }] of pairs.entries()) {
    server.channel.onMessage = (bytes) => server.channel.send(Buffer.from(`${Buffer.from(bytes)} ${index}`));
    client.channel.send(Buffer.from(`${index}`));
    await nextTurn();
  }
  await expect
    .poll(() => pairs.map(({ client }) => client.messages.map((bytes) => `${Buffer.from(bytes)}`)), PATIENTLY)
    .toEqual(pairs.map((_, index) => [`${index} ${index}`]));
});

test("without the patch, werift has no socket and cannot answer", async () => {
  const offer = await (await listen()).offer();
  vi.mocked(useSharedPort).mockReturnValueOnce(() => {});
  await expect((await listen()).answer(offer.sdp)).rejects.toThrow("closed during signalling");
});

test("a request that is unsigned or wrongly signed is ignored, and takes no address", async () => {
  const { port, answers } = await waitingAnswers(2);
  const [first, second] = answers as [Description, Description];
  const { socket, received } = await plainSocket();
  const signed = bindingRequest(second.username, second.password);
  const requests = [bindingRequest(first.username), bindingRequest(first.username, second.password), signed];
  for (const request of requests) socket.send(request.bytes, port, HOST);
  await expect.poll(() => answered(received), PATIENTLY).toEqual([signed.transactionIdHex]);
});

test("a signed request cannot take an address from another channel", async () => {
  const { port, answers } = await waitingAnswers(2);
  const [holder, rival] = answers as [Description, Description];
  const { socket, received } = await plainSocket();
  const requests = [holder, rival, holder].map(({ username, password }) => bindingRequest(username, password));
  for (const request of requests) socket.send(request.bytes, port, HOST);
  await expect
    .poll(() => answered(received), PATIENTLY)
    .toEqual([requests[0]?.transactionIdHex, requests[2]?.transactionIdHex]);
});

test("one channel holds a bounded number of addresses", async () => {
  const { port, answers } = await waitingAnswers(1);
  const [{ username, password }] = answers as [Description];
  const sources = await Promise.all(Array.from({ length: MAX_ADDRESSES_PER_CHANNEL + 4 }, plainSocket));
  for (const source of [...sources, sources[0]])
    source?.socket.send(bindingRequest(username, password).bytes, port, HOST);
  await expect.poll(() => sources[0]?.received.length, PATIENTLY).toBe(2);
  await expect.poll(() => sources.filter(({ received }) => received.length > 0).length).toBe(MAX_ADDRESSES_PER_CHANNEL);
});

test("two endpoints share one channel at a time", async () => {
  const first = await connect();
  const endpoints = { client: first.client.endpoint, server: first.server.endpoint };
  await expect(signal(endpoints)).rejects.toThrow("already has a channel");
  await expectToCarry(first);
  first.client.channel.close();
  await expectToCarry(await connect(endpoints));
});

test.each(["client", "server"])("an answer that names another's address does not keep that %s away", async (role) => {
  const [victim, honest, rogue] = await Promise.all([listen(), listen(), listen()]);
  const offer = await victim.offer();
  const { sdp } = await rogue.answer(offer.sdp);
  await offer.accept(`${sdp}a=candidate:9 1 udp 1 ${HOST} ${honest.port} typ host\r\n`);
  await expect.poll(() => offer.channel.state, PATIENTLY).toBe("open");
  await expectToCarry(await connect({ client: victim, server: victim, [role]: honest }));
});

test("a response that is unsigned or wrongly signed gives an offerer no address", async () => {
  const victim = await listen();
  const { socket, port, received } = await plainSocket();
  const offer = await victim.offer();
  const { sdp } = await (await listen()).answer(offer.sdp);
  await offer.accept(sdp.replace(/ \d+ typ/, ` ${port} typ`));
  const { username, password } = readSdp((await victim.answer(offer.sdp)).sdp);
  for (const key of [undefined, password]) {
    const response = new Message(methods.BINDING, classes.RESPONSE, randomBytes(12));
    if (key) response.addMessageIntegrity(Buffer.from(key));
    socket.send(response.addFingerprint().bytes, victim.port, HOST);
  }
  const request = bindingRequest(username, password);
  socket.send(request.bytes, victim.port, HOST);
  await expect.poll(() => answered(received), PATIENTLY).toContain(request.transactionIdHex);
});

test("garbage from a stranger gets no reply", async () => {
  const random = seeded("udp");
  const pair = await connect();
  const { socket, received } = await plainSocket();
  for (let i = 0; i < 600; i++) {
    const stun = bindingRequest("nobody", "nothing").bytes;
    stun[random.below(stun.length)] = random.below(256);
    socket.send(i % 2 ? stun : random.bytes(random.below(3000)), pair.server.endpoint.port, HOST);
    await nextTurn();
  }
  await expectToCarry(pair);
  expect(received).toEqual([]);
});

test("garbage from the peer's own address does not disturb an open channel", async () => {
  const random = seeded("open");
  const relay = await startRelay();
  const pair = await connect({ relay });
  relay.tamper = (datagram) => {
    const corrupt = Buffer.from(datagram);
    corrupt[random.below(corrupt.length)] = random.below(256);
    const body = random.bytes(random.below(60));
    const record = Buffer.of(20 + random.below(4), 0xfe, 0xfd, 0, random.below(2), ...random.bytes(6), 0, body.length);
    return [corrupt, Buffer.concat([record, body]), datagram];
  };
  for (let i = 0; i < 50; i++) await expectToCarry(pair);
  expect([...pair.client.closes, ...pair.server.closes]).toEqual([]);
});

test("a corrupted handshake opens or closes, and leaves other channels working", async () => {
  const bystander = await connect({ server: await listen() });
  const attempts = Array.from({ length: 30 }, async (_, index) => {
    const random = seeded(`handshake ${index}`);
    const relay = await startRelay();
    relay.tamper = (datagram) => {
      const corrupt = Buffer.from(datagram);
      corrupt[random.below(Math.min(corrupt.length, 120))] = random.below(256);
      return random.fraction() < 0.4 ? [corrupt, datagram] : [datagram];
    };
    return signal({ relay, server: bystander.server.endpoint, client: await listen({ handshakeTimeoutMs: 1500 }) });
  });
  const pairs = await Promise.all(attempts);
  await expect.poll(() => pairs.filter(({ client }) => client.channel.state === "connecting"), PATIENTLY).toEqual([]);
  await expectToCarry(bystander);
});
