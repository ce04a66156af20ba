import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { MAX_QUEUED_CHUNKS } from "../src/limits.ts";
import { keepWindowOpen } from "../src/patches/keep-window-open.ts";
import { connect } from "./rig/pair.ts";
import { associationsSeenBy, leaveOut } from "./rig/patch.ts";
import { startRelay } from "./rig/relay.ts";

vi.mock("../src/patches/keep-window-open.ts", { spy: true });

async function sendIntoSilence(messages: number) {
  const relay = await startRelay();
  const { client } = await connect({ relay });
  relay.lossShare = 1;
  let accepted = 0;
  for (let i = 0; i < messages; i++) accepted += Number(client.channel.send(new Uint8Array(1000)));
  await nextTurn();
  return { accepted, left: associationsSeenBy(keepWindowOpen).client.sentQueue.length, channel: client.channel };
}

test("a burst of 40 kB leaves without waiting for an acknowledgement", async () => {
  expect(await sendIntoSilence(40)).toMatchObject({ left: 40 });
});

test("without the patch, most of it waits", async () => {
  leaveOut(keepWindowOpen);
  expect((await sendIntoSilence(40)).left).toBeLessThan(10);
});

test("the window and the send buffer stay bounded when the peer is silent", async () => {
  const { accepted, left, channel } = await sendIntoSilence(5000);
  expect(accepted).toBeGreaterThan(MAX_QUEUED_CHUNKS);
  expect(accepted).toBeLessThanOrEqual(MAX_QUEUED_CHUNKS + left);
  expect(left).toBeLessThan(70);
  expect(channel.state).toBe("open");
});
