/** Tiny runs, which show that the rows are measured. They bound figures only where no load on the machine can break it. */
import { describe, expect, test } from "vitest";
import type { Quality } from "../apps/bench/src/load/watch.ts";
import { whyNoNamespaces } from "../apps/bench/src/namespace.ts";
import { nearfield, withDefaults } from "./world.ts";

const PLAYERS = 8;
const SECONDS = 2;
const TURN_MS = 300;
const TINY = {
  "--players": `${PLAYERS}`,
  "--seconds": `${SECONDS}`,
  "--repeats": "1",
  "--warm-up": "1",
  "--turn-ms": `${TURN_MS}`,
};

/** A run that fails its own checks, as when players miss avatars or a replay differs from its tape, exits with 1. */
async function bench(...args: string[]) {
  const run = nearfield("bench", "--json", ...withDefaults(TINY, args));
  expect(await run.ended, run.stderr()).toBe(0);
  return JSON.parse(run.stdout()).rows;
}

function within(least: number, most: number) {
  return expect.toSatisfy((value: number) => value > least && value < most, `between ${least} and ${most}`);
}

/** Of the turns that the pace asks for, each seen once by every player who has its avatar in view. */
function shareOfTurnsSeen({ turnsSeen, avatarsInView }: Quality): number {
  return turnsSeen / (((PLAYERS * SECONDS * 1000) / TURN_MS) * avatarsInView);
}

describe.concurrent("nearfield bench", () => {
  test("turn delay is no less than the wire allows, and the kernel counts both sides' bytes", async ({ skip }) => {
    const obstacle = whyNoNamespaces();
    if (obstacle) skip(obstacle);
    const [row] = await bench("turn-delay-same-site");
    const { ours, peer } = row.beside;
    // The last mile's round trip is 10 ms, and the server's 120 more.
    expect(row.ours).toBeGreaterThan(8);
    expect(row.peer).toBeGreaterThan(128);
    expect(peer.positionErrorTiles).toBeGreaterThan(0.15);
    for (const side of [ours, peer]) {
      expect(shareOfTurnsSeen(side)).toEqual(within(0.5, 2));
      expect(side.wireBytesDown / side.wireBytes).toEqual(within(0.3, 0.85));
      expect(side.cpuUs).toBeGreaterThan(0);
    }
    // The peer's players and its server talk only to each other, and each machine counts for itself.
    expect(peer.serverBytes / peer.wireBytes).toEqual(within(0.67, 1.5));
    expect(peer.serverConnections).toBeGreaterThanOrEqual(PLAYERS);
    // A patch holds at least its player's own place, and travels under 74 bytes of IP, TCP and TLS.
    expect(peer.payloadBytesDown / peer.ticksPerS).toBeGreaterThan(8);
    expect((peer.wireBytesDown - peer.payloadBytesDown) / peer.ticksPerS).toBeGreaterThan(37);
    // IP, UDP, DTLS and SCTP, around a few bytes of play.
    expect(ours.wireBytes / ours.wirePackets).toEqual(within(70, 130));
    // Every turn reaches our server too, as a record of 8 bytes or more.
    expect(ours.serverBytes).toBeGreaterThan((8 * 1000) / TURN_MS);
  });

  test("a sword hit takes no less than the wire allows, and the peer's waits for its server", async ({ skip }) => {
    const obstacle = whyNoNamespaces();
    if (obstacle) skip(obstacle);
    // The window lies within the first duels, which begin when the shields end after 2 s.
    const [row] = await bench("hit-delay-same-site", "--warm-up", "2", "--seconds", "4", "--turn-ms", "1500");
    expect(row.ours).toBeGreaterThan(8);
    expect(row.peer).toBeGreaterThan(248);
    for (const side of [row.beside.ours, row.beside.peer]) expect(side.hits).toEqual(within(PLAYERS / 2, 7 * PLAYERS));
  });

  test.skipIf(process.platform !== "linux")("a region server does over sockets what it did on its tape", async () => {
    const [{ ours: playersPerCore, beside }] = await bench("server-capacity", "--side", "ours");
    // The tape is made in virtual time, with 5 ms to and from each player.
    expect(beside.ours.turnDelayMeanMs).toEqual(within(9.5, 12));
    expect(shareOfTurnsSeen(beside.ours)).toEqual(within(0.8, 1.25));
    // These few players take less than a core, and more than a ten-thousandth of one.
    expect(playersPerCore).toEqual(within(PLAYERS, PLAYERS * 10_000));
  });

  test("an unknown name is bad input", async () => {
    const run = nearfield("bench", "wire-sprad");
    expect(await run.ended).toBe(2);
    expect(run.stderr()).toContain("wire-spread");
  });
});
