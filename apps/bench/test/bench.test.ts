import { STOP, spawnPlace } from "@nearfield/rules";
import { expect, test } from "vitest";
import { compare } from "../src/comparison.ts";
import { duellistSite } from "../src/load/duels.ts";
import { Watch } from "../src/load/watch.ts";
import { spreadGround } from "../src/maps.ts";
import { Usage } from "../src/rig/usage.ts";
import { leases } from "../src/rows/leases.ts";
import { tablesOf } from "../src/tables.ts";
import { gameOf } from "../src/tape/recording.ts";
import { cpuMsSince } from "../src/tape/tape.ts";

const pace = (turnMs, values, starved = []) => ({
  turnMs,
  starved,
  windows: values.map((bytes) => ({ bytes, turnDelayMeanMs: bytes / 10 })),
});
const sides = {
  ours: [pace(1500, [90, 400, 100]), pace(333, [300])],
  peer: [pace(1500, [200, 300], ["no core was idle"]), pace(333, [150])],
};
const question = { name: "wire", unit: "B", figure: "bytes", target: 3 };

test("a row holds each side's median and spread at every pace, and a ratio above 1 favours ours", () => {
  expect(compare(sides, question)).toMatchObject({
    ours: 100,
    peer: 250,
    ratio: 2.5,
    spread: { ours: { min: 90, max: 400 } },
    starved: ["peer: no core was idle"],
    otherPaces: [{ turnMs: 333, ratio: 0.5, starved: [] }],
  });
  expect(compare(sides, { ...question, better: "higher" }).ratio).toBe(0.4);
  expect(compare({ ours: sides.ours }, question)).toMatchObject({ ours: 100, peer: null, ratio: null });
});

test("the tables say that a target was missed and that a run was starved", () => {
  const tables = tablesOf(JSON.stringify({ rows: [compare(sides, question)] })).replace(/ +/g, " ");
  expect(tables).toContain("| `wire` | B | 100 (90–400) | 250 (200–300) | 2.5 | 3×, missed, starved | 10 / 25 |");
  expect(tables).toContain("`wire` was starved (peer: no core was idle)");
  expect(() => tablesOf("{}")).toThrow("bench --json");
});

test("the lease rows play two tapes of one scenario, and their table gives the share against its target", async () => {
  const benchmark = leases.find(({ name }) => name === "leases-rpgquest");
  const [cpu, bytes] = await benchmark.run({ players: 4, seconds: 10, warmUp: 2, repeats: 1, progress() {} });
  expect([cpu.name, bytes.name]).toEqual(benchmark.rows);
  expect(Math.min(cpu.ours, cpu.peer, bytes.ours, bytes.peer)).toBeGreaterThan(0);
  expect(bytes.ours).not.toBe(bytes.peer);

  const tableAt = (ratio) => tablesOf(JSON.stringify({ rows: [{ ...bytes, ratio }] })).replace(/ +/g, " ");
  expect(tableAt(2)).toContain("| 0.5 | at most 1.05, met |");
  expect(tableAt(0.8)).toContain("| 1.25 | at most 1.05, missed |");
  expect(tableAt(2)).not.toContain("Nearfield alone");
});

test("a turn counts in the window in which it was made, and one that never arrives counts too", () => {
  const watch = new Watch();
  const player = (avatar, observer, errorTiles) => ({
    ...{ avatar, observer, playing: true, life: 0 },
    placeOf: (other) => ({ x: other, y: other === avatar ? 0 : errorTiles }),
  });
  watch.players.push(player(1, false, 9), player(2, true, 0.5));
  const turn = (seq) => ({ seq, life: 0, epoch: 0, tick: 0, x: 1, y: 0, intent: STOP });
  watch.begin(0);
  watch.turned(1, turn(1), 990);
  watch.begin(1000);
  watch.saw(2, 1, turn(1), 1020);
  watch.turned(1, turn(2), 1500);
  expect(watch.take(2500)).toMatchObject([
    { turnDelayMeanMs: 30, turnsSeen: 1, positionErrorTiles: 0.5, avatarsInView: 1 },
    { turnDelayMeanMs: 1000, turnsSeen: 1 },
  ]);
});

test("a hit counts when the later of its two players holds it, and one that is taken back does not", () => {
  const watch = new Watch();
  const blow = (id) => ({ attacker: 1, victim: 2, id });
  watch.begin(0);
  for (const id of [1, 2, 3, 4]) watch.swung(blow(id), 100);
  watch.end();
  watch.held(1, blow(1), 110);
  watch.held(3, blow(1), 120);
  watch.held(2, blow(1), 200);
  watch.held(1, blow(1), 900);
  watch.held(1, blow(2), 110);
  watch.held(1, blow(3), 110);
  watch.revoked(1, blow(3));
  expect(watch.take(1000)).toMatchObject([{ hitDelayMeanMs: 500, hitDelayMaxMs: 900, hits: 2, missedBlowShare: 0.5 }]);
});

test("32 duels hold every two of eight sites once, and one in eight is within a site", () => {
  const duels = Array.from({ length: 32 }, (_, duel) => [duellistSite(2 * duel, 8), duellistSite(2 * duel + 1, 8)]);
  expect(new Set(duels.map((sites) => `${sites.toSorted()}`)).size).toBe(32);
  expect(duels.filter(([a, b]) => a === b)).toHaveLength(4);
});

test.skipIf(process.platform !== "linux")("the CPU time read from the kernel is what a process counts itself", () => {
  const from = new Usage();
  const before = process.cpuUsage();
  while (cpuMsSince(before) < 400);
  const to = new Usage();
  const share = (to.cpuMs([process.pid]) - from.cpuMs([process.pid])) / cpuMsSince(before);
  expect(Math.abs(share - 1)).toBeLessThan(0.25);
});

test("a taped world starts each player at a place of its own, past the most that a map can mark", () => {
  const game = gameOf({ ground: spreadGround(1500), servers: 2 });
  const places = Array.from({ length: 1500 }, (_, index) => JSON.stringify(spawnPlace(game, index + 1, 0, 0)));
  expect(new Set(places).size).toBe(1500);
});
