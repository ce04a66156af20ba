import { setImmediate as nextTurn } from "node:timers/promises";
import { describe, expect, test, vi } from "vitest";
import type { Association } from "../src/association.ts";
import { MAX_CHUNKS_PAST_HOLE, MAX_HELD_FRAGMENTS } from "../src/limits.ts";
import { boundReassembly } from "../src/patches/bound-reassembly.ts";
import { chunk, data, FIRST_FRAGMENT, LAST_FRAGMENT, sendForged } from "./rig/forged-sctp.ts";
import { connect, expectToCarry } from "./rig/pair.ts";
import { associationsSeenBy, leaveOut } from "./rig/patch.ts";
import { PATIENTLY } from "./rig/sockets.ts";

vi.mock("../src/patches/bound-reassembly.ts", { spy: true });

const WHOLE = FIRST_FRAGMENT | LAST_FRAGMENT;

async function sendMany(sctp: Association, count: number, flags: number): Promise<void> {
  for (let sent = 0; sent <= count; sent += 64) {
    await sendForged(sctp, ...Array.from({ length: 64 }, () => data(sctp, 4, flags)));
    await nextTurn();
  }
}

describe.for<{ name: string; reason: string; send: (sctp: Association) => Promise<void> }>([
  { name: "one chunk of 1,201 bytes", reason: "oversized", send: (sctp) => sendForged(sctp, data(sctp, 1201, WHOLE)) },
  {
    name: "two fragments of 700 bytes",
    reason: "oversized",
    send: (sctp) => sendForged(sctp, data(sctp, 700, FIRST_FRAGMENT), data(sctp, 700, LAST_FRAGMENT)),
  },
  {
    name: "a message that never ends",
    reason: "oversized",
    send: async (sctp) => {
      await sendForged(sctp, data(sctp, 4, FIRST_FRAGMENT));
      await sendMany(sctp, MAX_HELD_FRAGMENTS, 0);
    },
  },
  {
    name: "a hole that is never skipped",
    reason: "malformed",
    send: (sctp) => {
      data(sctp, 4, WHOLE);
      return sendMany(sctp, MAX_CHUNKS_PAST_HOLE, WHOLE);
    },
  },
  {
    name: "data on another stream",
    reason: "malformed",
    send: (sctp) => sendForged(sctp, data(sctp, 4, FIRST_FRAGMENT, { streamId: 7 })),
  },
  {
    name: "a FORWARD-TSN for another stream",
    reason: "malformed",
    send: (sctp) => {
      const tsn = data(sctp, 4, WHOLE).subarray(4, 8);
      return sendForged(sctp, chunk(192, Buffer.concat([tsn, Buffer.of(0, 7, 0, 0)])));
    },
  },
])("$name", ({ reason, send }) => {
  /** The sender ignores all replies, as one that meant harm would. */
  const deafClient = (): Association => Object.assign(associationsSeenBy(boundReassembly).client, { handleData() {} });

  test("closes that channel only", async () => {
    const bystander = await connect();
    const { server } = await connect({ server: bystander.server.endpoint });
    await send(deafClient());
    await expect.poll(() => server.closes, PATIENTLY).toEqual([reason]);
    expect(server.messages.filter((message) => message.length > 1200)).toEqual([]);
    await expectToCarry(bystander);
  });

  test("is accepted without the patch", async () => {
    leaveOut(boundReassembly);
    const { client, server } = await connect();
    await send(deafClient());
    // werift takes the first of these for the end of any unfinished message.
    client.channel.send(Uint8Array.of(8));
    client.channel.send(Uint8Array.of(9));
    await expect.poll(() => server.messages.at(-1), PATIENTLY).toEqual(Uint8Array.of(9));
    expect(server.closes).toEqual([]);
  });
});
