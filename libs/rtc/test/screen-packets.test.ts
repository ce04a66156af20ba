import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { ChunkType } from "../src/association.ts";
import { screenPackets } from "../src/patches/screen-packets.ts";
import { chunk, data, FIRST_FRAGMENT, LAST_FRAGMENT, sendForged } from "./rig/forged-sctp.ts";
import { connect, expectToCarry } from "./rig/pair.ts";
import { associationsSeenBy, leaveOut } from "./rig/patch.ts";
import { seeded } from "./rig/seeded.ts";
import { PATIENTLY } from "./rig/sockets.ts";

vi.mock("../src/patches/screen-packets.ts", { spy: true });

const hex = (text: string): Buffer => Buffer.from(text.replaceAll(" ", ""), "hex");

test.for([
  { name: "a chunk of length zero", bytes: hex("0b00 0000") },
  { name: "a parameter of length zero", bytes: chunk(ChunkType.heartbeat, hex("0001 0000")) },
  { name: "a chunk that overruns its packet", bytes: hex("0000 ffff") },
  { name: "a truncated DATA chunk", bytes: chunk(ChunkType.data, hex("0000")) },
  { name: "an unknown chunk", bytes: chunk(77, hex("")) },
  { name: "a SACK of 65,535 chunks", bytes: chunk(ChunkType.sack, hex("00000000 00100000 0001 0000 0001 ffff")) },
])("$name closes the channel", async ({ bytes }) => {
  const { server } = await connect();
  await sendForged(associationsSeenBy(screenPackets).client, bytes);
  await expect.poll(() => server.closes, PATIENTLY).toEqual(["malformed"]);
});

// werift's own caller drops this promise, so a rejection would end the process.
test("a bad checksum rejects nothing", async () => {
  const { server } = await connect();
  await expect(associationsSeenBy(screenPackets).server.handleData(Buffer.alloc(12))).resolves.toBeUndefined();
  expect(server.closes).toEqual(["malformed"]);
});

test("without the patch, it rejects", async () => {
  leaveOut(screenPackets);
  await connect();
  await expect(associationsSeenBy(screenPackets).server.handleData(Buffer.alloc(12))).rejects.toThrow("checksum");
});

test("text closes the channel", async () => {
  const { server } = await connect();
  const sctp = associationsSeenBy(screenPackets).client;
  await sendForged(sctp, data(sctp, 4, FIRST_FRAGMENT | LAST_FRAGMENT, { protocol: 51 }));
  await expect.poll(() => server.closes, PATIENTLY).toEqual(["malformed"]);
  expect(server.messages).toEqual([]);
});

// vitest fails the run on any uncaught exception or unhandled rejection.
test("random chunks of every type leave other channels working", async () => {
  const random = seeded("sctp");
  const bystander = await connect();
  for (const type of [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 14, 130, 192]) {
    const { server } = await connect({ server: bystander.server.endpoint });
    const sctp = associationsSeenBy(screenPackets).client;
    for (let i = 0; i < 40 && server.channel.state === "open"; i++) {
      // Mostly zeros, so that counts and stream numbers are often valid and the chunk gets past the parser.
      const body = Buffer.from(
        random.bytes(12 + 4 * random.below(2)).map((byte, at) => (at < 4 || byte > 250 ? byte : 0)),
      );
      await sendForged(sctp, chunk(type, body, random.below(8)));
      server.channel.send(Uint8Array.of(i));
      await nextTurn();
    }
  }
  await expectToCarry(bystander);
});
