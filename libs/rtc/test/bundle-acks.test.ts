import { expect, onTestFinished, test, vi } from "vitest";
import { HeldAck } from "../src/patches/bundle-acks.ts";
import { skipHoles } from "../src/patches/skip-holes.ts";
import { connect } from "./rig/pair.ts";
import { associationsSeenBy } from "./rig/patch.ts";
import { PATIENTLY } from "./rig/sockets.ts";

vi.mock("../src/patches/skip-holes.ts", { spy: true });

const MESSAGES = 100;

async function packetsPerMessageInARally(): Promise<number> {
  const { client, server } = await connect();
  const sctp = Object.values(associationsSeenBy(skipHoles));
  const sends = sctp.map(({ transport }) => vi.spyOn(transport, "send"));
  let arrived = 0;
  for (const { channel } of [client, server]) {
    channel.onMessage = (bytes) => ++arrived < MESSAGES && setImmediate(() => channel.send(bytes));
  }
  client.channel.send(new Uint8Array(40));
  await expect.poll(() => arrived, PATIENTLY).toBe(MESSAGES);
  await expect.poll(() => sctp.map(({ sentQueue }) => sentQueue.length), PATIENTLY).toEqual([0, 0]);
  return sends.flatMap((send) => send.mock.calls).length / MESSAGES;
}

test("acknowledgements ride on replies", async () => {
  expect(await packetsPerMessageInARally()).toBeLessThan(1.2);
});

test("without the patch, each takes a packet", async () => {
  const hold = vi.spyOn(HeldAck.prototype, "hold").mockReturnValue(false);
  onTestFinished(() => hold.mockRestore());
  expect(await packetsPerMessageInARally()).toBeGreaterThanOrEqual(2);
});

test.for([
  { size: 40, held: true },
  { size: 1000, held: false },
])("a message of $size bytes with no reply is acknowledged (held back: $held)", async ({ size, held }) => {
  const { client, server } = await connect();
  const sctp = associationsSeenBy(skipHoles);
  const wasHeld = new Promise((resolve) => {
    server.channel.onMessage = () => setImmediate(() => resolve(sctp.server.sackNeeded));
  });
  const send = vi.spyOn(sctp.server.transport, "send");
  client.channel.send(new Uint8Array(size));
  expect(await wasHeld).toBe(held);
  await expect.poll(() => send.mock.calls.length, PATIENTLY).toBe(1);
  await expect.poll(() => sctp.client.sentQueue.length, PATIENTLY).toBe(0);
});
