import { expect, test, vi } from "vitest";
import { retryStartSooner } from "../src/patches/retry-start-sooner.ts";
import { connect, expectToCarry, signal } from "./rig/pair.ts";
import { associationsSeenBy, leaveOut } from "./rig/patch.ts";
import { PATIENTLY } from "./rig/sockets.ts";

vi.mock("../src/patches/retry-start-sooner.ts", { spy: true });

const COOKIE_ECHO = 10;

/** Loses the first COOKIE ECHO, and tells whether it was repeated before a timer that started with it. */
async function repeatsWithinTwoSeconds(): Promise<boolean> {
  const { client } = await signal();
  const sctp = associationsSeenBy(retryStartSooner).client;
  const sendChunk = sctp.sendChunk;
  const { promise: repeated, resolve } = Promise.withResolvers<boolean>();
  let deadline: NodeJS.Timeout | undefined;
  sctp.sendChunk = async (chunk) => {
    if (chunk.type !== COOKIE_ECHO) return sendChunk(chunk);
    if (deadline) return sendChunk(chunk).then(() => resolve(true));
    deadline = setTimeout(() => setImmediate(resolve, false), 2000);
  };
  const inTime = await repeated;
  clearTimeout(deadline);
  if (inTime) await expect.poll(() => client.channel.state, PATIENTLY).toBe("open");
  return inTime;
}

test("a lost packet of the SCTP handshake is soon repeated", async () => {
  expect(await repeatsWithinTwoSeconds()).toBe(true);
});

test("without the patch, it is not", async () => {
  leaveOut(retryStartSooner);
  expect(await repeatsWithinTwoSeconds()).toBe(false);
});

// vitest fails the run on any uncaught exception.
test("a reply that comes just as its timer expires does no harm", async () => {
  const pair = await connect();
  (associationsSeenBy(retryStartSooner).client as unknown as { timer1Expired(): void }).timer1Expired();
  await expectToCarry(pair);
});
