import { createHook } from "node:async_hooks";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { classes, Message, methods, parseMessage } from "werift";
import type { Association } from "../src/association.ts";
import type { Connection } from "../src/connection.ts";
import { answerConsent } from "../src/patches/answer-consent.ts";
import { DirectRecords } from "../src/patches/direct-records.ts";
import { skipHoles } from "../src/patches/skip-holes.ts";
import { endsWithNextMessages, writePacket } from "../src/plain-packet.ts";
import { CIPHER_SUITES } from "../src/record-cipher.ts";
import { Shortcut } from "../src/shortcut.ts";
import { connect, expectToCarry, type Pair, type Side } from "./rig/pair.ts";
import { associationsSeenBy } from "./rig/patch.ts";
import { startRelay } from "./rig/relay.ts";
import { seeded } from "./rig/seeded.ts";
import { HOST, PATIENTLY, plainSocket } from "./rig/sockets.ts";

vi.mock("../src/patches/skip-holes.ts", { spy: true });
vi.mock("../src/patches/answer-consent.ts", { spy: true });

function untilTheEnd<Spy extends { mockRestore(): void }>(spy: Spy): Spy {
  onTestFinished(() => spy.mockRestore());
  return spy;
}

const routeOf = ({ channel }: Side) => (channel as Connection).route;

/** Leaves one side to stock werift, from the socket to the channel. */
function takeTheLongWay(side: Side, sctp: Association): void {
  routeOf(side).intercept = () => false;
  sctp.transport.send = stockSendOf(sctp);
  side.channel.send = (bytes) => Boolean(sctp.send(0, 53, Buffer.from(bytes), { ordered: false, maxRetransmits: 0 }));
}

function stockSendOf({ transport }: Association) {
  return (transport as unknown as { dtls: { sendData(packet: Buffer): Promise<void> } }).dtls.sendData;
}

/** Sends a message to and fro, and counts the promises made meanwhile. */
async function promisesPerMessage({ client, server }: Pair): Promise<number> {
  let promises = 0;
  let left = 200;
  const hook = createHook({ init: (_id, type) => void (type === "PROMISE" && promises++) }).enable();
  await new Promise<void>((resolve) => {
    for (const { channel } of [client, server])
      channel.onMessage = (bytes) => (--left ? channel.send(bytes) : resolve());
    client.channel.send(new Uint8Array(40));
  });
  hook.disable();
  return promises / 200;
}

test("plain traffic makes no promises; without the patches, each message makes many", async () => {
  const pair = await connect();
  expect(await promisesPerMessage(pair)).toBeLessThan(0.5);
  for (const side of ["client", "server"] as const) takeTheLongWay(pair[side], associationsSeenBy(skipHoles)[side]);
  expect(await promisesPerMessage(pair)).toBeGreaterThan(10);
});

test("a whole unordered message is plain, whether or not it asks for a SACK at once", () => {
  const sctp = { localPort: 1, remotePort: 1, remoteVerificationTag: 1, localTsn: 5 } as Association;
  const isPlain = (flags: number) =>
    endsWithNextMessages(writePacket(sctp, false, Uint8Array.of(1)).fill(flags, 13, 14), 12, 4);
  expect([...Array(16).keys()].filter(isPlain)).toEqual([7, 15]);
});

describe.for([
  { cipher: "ChaCha20-Poly1305", overheadBytes: 29 },
  { cipher: "AES-GCM", overheadBytes: 37 },
])("with $cipher", ({ cipher, overheadBytes }) => {
  test.for(["client", "server"] as const)(
    "the shortcut talks with a stock %s, across the TSN's wrap",
    async (stock) => {
      if (cipher === "AES-GCM") {
        CIPHER_SUITES.reverse();
        onTestFinished(() => void CIPHER_SUITES.reverse());
      }
      const relay = await startRelay();
      const pair = await connect({ relay });
      const sctp = associationsSeenBy(skipHoles);
      takeTheLongWay(pair[stock], sctp[stock]);
      const last = 2 ** 32 - 5;
      for (const end of Object.values(sctp)) {
        Object.assign(end, {
          localTsn: last + 1,
          lastSackedTsn: last,
          advancedPeerAckTsn: last,
          lastReceivedTsn: last,
        });
      }
      const records: Buffer[] = [];
      relay.tamper = (datagram) => {
        if (datagram[0] === 23) records.push(datagram);
        return [datagram];
      };
      const messages = [1, 2, 3, 4, 5, 64, 65, 1144, 1160, 1161, 7].map(
        (size) => new Uint8Array(seeded("").bytes(size)),
      );
      for (const [from, to] of [
        [pair.client, pair.server],
        [pair.server, pair.client],
      ] as const) {
        for (const message of messages) from.channel.send(message);
        await expect.poll(() => to.messages, PATIENTLY).toEqual(messages);
      }
      expect(records[0]).toHaveLength(overheadBytes + 32);
    },
  );
});

test("a replayed or altered record delivers nothing, and no record number is used twice", async () => {
  const relay = await startRelay();
  const { client, server } = await connect({ relay });
  const numbers: string[] = [];
  relay.tamper = (datagram, fromPort) => {
    if (datagram[0] !== 23 || fromPort !== client.endpoint.port) return [datagram];
    numbers.push(datagram.toString("hex", 3, 11));
    const altered = [...datagram.keys()].map((at) =>
      Buffer.from(datagram.map((byte, i) => (i === at ? byte ^ 1 : byte))),
    );
    return numbers.length === 1 ? altered : [datagram, datagram];
  };
  client.channel.send(Uint8Array.of(1));
  client.channel.send(Uint8Array.of(2));
  takeTheLongWay(client, associationsSeenBy(skipHoles).client);
  client.channel.send(Uint8Array.of(3));
  await expect.poll(() => server.messages.at(-1), PATIENTLY).toEqual(Uint8Array.of(3));
  expect(server.messages).toEqual([Uint8Array.of(2), Uint8Array.of(3)]);
  expect(new Set(numbers).size).toBe(numbers.length);
});

test("a plain packet with another tag is ignored, and one with a bad checksum closes the channel", async () => {
  const { server } = await connect();
  const sctp = associationsSeenBy(skipHoles).client;
  const stranger = { ...sctp, remoteVerificationTag: (sctp.remoteVerificationTag ^ 1) >>> 0 };
  await sctp.transport.send(writePacket(stranger, false, Uint8Array.of(1)));
  await sctp.transport.send(writePacket(sctp, false, Uint8Array.of(1)).fill(2, 28, 29));
  await expect.poll(() => server.closes, PATIENTLY).toEqual(["malformed"]);
  expect(server.messages).toEqual([]);
});

/** Sends messages that are each acknowledged at once, and counts the SACKs that are decrypted until none is owed. */
async function sacksRead(messages: number) {
  const { client, server } = await connect();
  const sctp = associationsSeenBy(skipHoles);
  const open = untilTheEnd(vi.spyOn(DirectRecords.prototype, "open"));
  const skips = vi.spyOn(sctp.client, "receiveForwardTsnChunk");
  client.channel.onMessage = () => --messages > 0 && setImmediate(() => server.channel.send(new Uint8Array(900)));
  server.channel.send(new Uint8Array(900));
  await expect.poll(() => [messages, sctp.server.sentQueue.length], PATIENTLY).toEqual([0, 0]);
  expect(sctp.server).toMatchObject({ flightSize: 0, timer3Handle: undefined, forwardTsnChunk: undefined });
  expect(skips).not.toHaveBeenCalled();
  return open.mock.calls.filter(([record]) => record.length < 100).length;
}

test("few bare SACKs are decrypted, and the last is read before its chunks time out", async () => {
  expect(await sacksRead(100)).toBeLessThan(10);
});

test("without the patch, each is", async () => {
  untilTheEnd(vi.spyOn(Shortcut.prototype, "sackMayWait")).mockReturnValue(false);
  expect(await sacksRead(100)).toBe(100);
});

function check({ client, server }: Pair, password = routeOf(server).password): Message {
  return new Message(methods.BINDING, classes.REQUEST)
    .setAttribute("USERNAME", `${routeOf(server).username}:${routeOf(client).username}`)
    .setAttribute("PRIORITY", 2 ** 31 - 1)
    .setAttribute("USE-CANDIDATE", null)
    .addMessageIntegrity(Buffer.from(password))
    .addFingerprint();
}

test("messages follow a peer that ICE moves to another address", async () => {
  const moved = await plainSocket();
  const relay = await startRelay();
  const pair = await connect({ relay });
  await expectToCarry(pair);
  relay.tamper = (datagram, fromPort) => {
    if (fromPort === pair.client.endpoint.port) moved.socket.send(datagram, pair.server.endpoint.port, HOST);
    return [];
  };
  moved.socket.send(check(pair).bytes, pair.server.endpoint.port, HOST);
  pair.server.channel.onMessage = () => setImmediate(() => pair.server.channel.send(new Uint8Array(500)));
  pair.client.channel.send(Uint8Array.of(1));
  await expect.poll(() => moved.received.some(({ length }) => length > 500), PATIENTLY).toBe(true);
});

/** Checks consent from the client's address, and counts the checks that reach werift's agent. */
async function checksLeftToWerift(): Promise<number> {
  const relay = await startRelay();
  const pair = await connect({ relay });
  const route = routeOf(pair.server);
  const answers: Buffer[] = [];
  const signed = Array.from({ length: 20 }, () => check(pair));
  const sent = signed.toSpliced(10, 0, check(pair, "not the password"));
  const ids = new Set(sent.map(({ transactionIdHex }) => transactionIdHex));
  const isOurs = (datagram: Buffer) => ids.has(datagram.toString("hex", 8, 20));
  const given = vi.spyOn(route, "onDatagram");
  relay.tamper = (datagram, fromPort) => {
    if (isOurs(datagram)) answers.push(datagram);
    if (datagram[0] !== 23 || fromPort !== pair.client.endpoint.port) return [datagram];
    return [...sent.splice(0).map(({ bytes }) => bytes), datagram];
  };
  await expectToCarry(pair);
  const read = answers.map((answer) => parseMessage(answer, Buffer.from(route.password)));
  expect(read.map((answer) => answer?.transactionIdHex)).toEqual(signed.map((request) => request.transactionIdHex));
  for (const answer of read) expect(answer?.getAttributeValue("XOR-MAPPED-ADDRESS")).toEqual([HOST, relay.port]);
  return given.mock.calls.filter(([datagram]) => isOurs(datagram)).length;
}

test("signed consent checks are answered without the agent, and an unsigned one is not answered", async () => {
  expect(await checksLeftToWerift()).toBe(0);
});

test("without the patch, the agent answers each", async () => {
  vi.mocked(answerConsent).mockReturnValue(undefined);
  onTestFinished(() => void vi.mocked(answerConsent).mockReset());
  expect(await checksLeftToWerift()).toBe(20);
});
