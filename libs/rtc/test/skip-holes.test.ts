import { expect, test, vi } from "vitest";
import { ChunkType, PACKET_HEADER_BYTES } from "../src/association.ts";
import { skipHoles } from "../src/patches/skip-holes.ts";
import { connect } from "./rig/pair.ts";
import { associationsSeenBy, leaveOut } from "./rig/patch.ts";
import { startRelay } from "./rig/relay.ts";
import { PATIENTLY } from "./rig/sockets.ts";

vi.mock("../src/patches/skip-holes.ts", { spy: true });

const HOLES = 12;

/** Loses every other message of a burst, and counts the distinct FORWARD-TSNs until the receiver has passed them all. */
async function stepsToPassTheHoles(): Promise<number> {
  const relay = await startRelay();
  const { client, server } = await connect({ relay });
  const sctp = associationsSeenBy(skipHoles);
  relay.delayMs = 10;

  const { send } = sctp.client.transport;
  let dataChunks = 0;
  sctp.client.transport.send = async (packet) => {
    const lost = packet[PACKET_HEADER_BYTES] === ChunkType.data && ++dataChunks % 2 === 1 && dataChunks < 2 * HOLES;
    if (!lost) await send(packet);
  };
  const forwards = vi.spyOn(sctp.server, "receiveForwardTsnChunk");
  for (let i = 0; i < 2 * HOLES + 4; i++) client.channel.send(Uint8Array.of(i));

  await expect.poll(() => server.messages.length, PATIENTLY).toBe(HOLES + 4);
  await expect.poll(() => sctp.server.sackMisOrdered.size, PATIENTLY).toBe(0);
  return new Set(forwards.mock.calls.map(([chunk]) => chunk.bytes.toString("hex"))).size;
}

test("a FORWARD-TSN passes many holes at once", async () => {
  expect(await stepsToPassTheHoles()).toBeLessThan(HOLES / 2);
});

test("without the patch, each hole takes a round trip", async () => {
  leaveOut(skipHoles);
  expect(await stepsToPassTheHoles()).toBeGreaterThanOrEqual(HOLES);
});
