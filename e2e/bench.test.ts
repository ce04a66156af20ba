/** Tiny runs, which show that the rows are measured. They bound figures only where no load on the machine can break it. */
import { describe, expect, test } from "vitest";
import { whyNoNamespaces } from "../apps/bench/src/namespace.ts";
import { nearfield } from "./world.ts";

const TINY = "--players 8 --seconds 2 --repeats 1 --warm-up 1 --turn-ms 300 --json".split(" ");

async function bench(...args: string[]) {
  const run = nearfield("bench", ...args, ...TINY);
  expect(await run.ended, run.stderr()).toBe(0);
  return JSON.parse(run.stdout()).rows;
}

describe.concurrent("nearfield bench", () => {
  test("turn delay is no less than the wire allows, and the kernel counts both sides' bytes", async ({ skip }) => {
    const obstacle = whyNoNamespaces();
    if (obstacle) skip(obstacle);
    const [row] = await bench("turn-delay-same-site");
    expect(row).toMatchObject({ name: "turn-delay-same-site", unit: "ms" });
    expect(row.ours).toBeGreaterThan(8);
    expect(row.peer).toBeGreaterThan(128);
    expect(row.ratio).toBeCloseTo(row.peer / row.ours, 1);
    const { ours, peer } = row.beside;
    for (const side of [ours, peer]) {
      expect(side.turnsSeen).toBeGreaterThan(10);
      expect(side.missingShare).toBeLessThan(0.5);
      expect(side.cpuUs).toBeGreaterThan(0);
    }
    // IP, UDP, DTLS and SCTP; IP and TCP.
    expect(ours.wireBytes / ours.wirePackets).toBeGreaterThan(70);
    expect(peer.wireBytes / peer.wirePackets).toBeGreaterThan(52);
    expect(peer.wireBytesDown).toBeGreaterThan(peer.payloadBytesDown);
    expect(ours.serverBytes).toBeGreaterThan(0);
  });

  test.skipIf(process.platform !== "linux")("a region server does over sockets what it did on its tape", async () => {
    const [{ ours, peer, beside }] = await bench("server-capacity", "--side", "ours");
    expect(ours * beside.ours.serverCores).toBeCloseTo(8, 1);
    expect(peer).toBeNull();
  });

  test("an unknown name is bad input", async () => {
    const run = nearfield("bench", "wire-sprad");
    expect(await run.ended).toBe(2);
    expect(run.stderr()).toContain("wire-spread");
  });
});
