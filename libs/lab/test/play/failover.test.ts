import { battle } from "@nearfield/games/battle";
import { expect, test } from "vitest";
import { finish, shipped } from "../shipped.ts";
import { BATTLE, expectAt, field, table } from "./table.ts";

const cluster = (map = BATTLE, settings = {}) => table(map, settings, { durable: true });
const hunt = (settings = {}) =>
  cluster(
    field([
      ["S", 10, 16],
      ["$", 40, 16],
    ]),
    { rules: "treasure", ...settings },
  );
const outcomes = (player) => player.events("pickup").map(({ outcome }) => outcome);

function runUntil(world, done) {
  for (let ms = 0; !done(); ms++) {
    expect(ms).toBeLessThan(30_000);
    world.run(1);
  }
}

test("while its server is down an avatar walks on in the sight of another proxy, and ends where its player has it", () => {
  const world = cluster();
  const [a, b] = [world.join(0, { team: 0 }), world.join(1, { team: 0 })];
  a.go(30, 20);
  world.stage.rooms.crash(world.stage.servers[0], 6000);
  world.run(2500);
  expect(world.turnDelayMs(a, b, Math.PI)).toBeLessThan(30);
  a.do("walkTo", 24, 10);
  world.run(8000);
  for (const held of [a.me(), b.sees(a), world.truth(a)]) expectAt(held, { x: 24, y: 10 });
  expect(a.events("correction")).toEqual([]);
});

// From before the claim has left its client until well after the answer has.
test.each([0, 30, 64, 65, 66, 67, 68, 70, 140])(
  "a leased pickup counts once if its server dies %i ms after it",
  (ms) => {
    for (const victims of [["server"], ["server", "match"]]) {
      const world = hunt();
      const { rooms, servers, match } = world.stage;
      const a = world.join(0);
      a.do("walkTo", 40.5, 16.5);
      runUntil(world, () => outcomes(a).length > 0);
      world.run(ms);
      for (const victim of victims) rooms.crash(victim === "match" ? match : servers[0], 2500);
      world.run(6000);
      expect(outcomes(a)).toEqual(["confirmed"]);
      expect(a.scene().self.score).toBe(10);
      expect(match.core.players.get(a.id).score).toBe(10);
    }
  },
);

test("a pickup in the last moment of a match counts, though its server is down when the match ends", () => {
  const world = hunt({ matchSeconds: 12 });
  const a = world.join(0);
  a.do("walkTo", 40.5, 16.5);
  runUntil(world, () => outcomes(a).length > 0);
  expect(a.scene().clockLeftMs).toBeLessThan(1000);
  world.stage.rooms.crash(world.stage.servers[0], 3000);
  runUntil(world, () => a.client.standings.over);
  world.run(500);
  expect(a.scene().self.score).toBe(10);
});

test("while the store is away players move through their server, and grants and handoffs wait", () => {
  const world = cluster(BATTLE, { mode: "server" });
  const [a, b] = [world.join(0, { team: 0 }), world.join(1, { team: 0 })];
  world.stage.rooms.loseStore(12_000);
  a.go(36.5, 26.5);
  expect(world.turnDelayMs(b, a, 0)).toBeLessThan(200);
  b.go(52, 16);
  expect(outcomes(a)).toEqual(["pending"]);
  expect(world.decided("handoff")).toEqual([]);
  world.run(8000);
  expect(outcomes(a)).toEqual(["pending", "confirmed"]);
  expect(battle.stateOf(world.truth(a).vitals).potions).toBe(1);
  expect(world.truth(b).owner).toBe(1);
});

test("a pickup counts, though the store is away from then until long after the match has ended", () => {
  const world = hunt({ matchSeconds: 12, resultSeconds: 30 });
  const a = world.join(0);
  a.do("walkTo", 40.5, 16.5);
  runUntil(world, () => outcomes(a).length > 0);
  world.stage.rooms.loseStore(15_000);
  world.run(20_000);
  expect(a.client.standings.over).toBe(true);
  expect(a.scene().self.score).toBe(10);
});

test("an avatar that is handed over just as the store goes stays in sight", () => {
  const world = cluster();
  const [a, b] = [world.join(0, { team: 0 }), world.join(1, { team: 0 })];
  a.do("walkTo", 53, 16);
  runUntil(world, () => world.decided("handoff").length > 0);
  world.stage.rooms.loseStore(8000);
  world.run(6000);
  expect(world.truth(a)).toBeUndefined();
  expectAt(b.sees(a), { x: 53, y: 16 });
});

test("a player who has come back is not marked away by an order that was held up", () => {
  const world = table(BATTLE, {}, { durable: true, serverMs: [60, 60, 60] });
  const { rooms, servers, match, network, proxies } = world.stage;
  const a = world.join(0, { team: 0 });
  a.go(44, 16);
  network.sever(match, servers[0]);
  a.do("walkTo", 56, 16);
  world.run(100);
  network.sever(proxies[0], match);
  world.run(3000);
  world.stage.crashProxy(0, 60_000);
  world.run(4000);
  rooms.link();
  world.run(3000);
  expect(world.truth(a)).toMatchObject({ home: 1, vitals: { away: false } });
});

test("a server whose last writes were lost still gets its durable messages", () => {
  const world = cluster();
  const { rooms, servers } = world.stage;
  world.join(0, { team: 0 });
  const disk = rooms.disks.get(servers[0].address);
  const entries = new Map(disk.entries);
  world.join(1, { team: 0 });
  rooms.crash(servers[0], 1500);
  world.run(10);
  Object.assign(disk, { entries });
  world.run(3000);
  expect(world.join(0, { team: 0 }).client.playing).toBe(true);
  expect(world.closes).toEqual([]);
});

test("a new match room has the clock, mode, players, score and sanctions of the one that died", () => {
  const world = cluster();
  const { rooms, match } = world.stage;
  const [a, b] = [world.join(0, { team: 0, party: "us" }), world.join(1, { key: "the one who is kicked" })];
  a.go(48.5, 6.5);
  world.setMode("client");
  match.act((core, nowMs) => {
    core.mute(a.id, true);
    core.mute(b.id, true);
    core.kick(b.id, nowMs);
  });
  world.run(200);
  const leadMs = world.stage.matchMs - world.stage.network.nowMs;
  const { scores } = match.core.standings;
  rooms.crash(match, 4000);
  world.run(6000);

  expect(world.stage.matchMs - world.stage.network.nowMs).toBeCloseTo(leadMs, -1);
  expect(match.core.authority.mode).toBe("client");
  expect([...match.core.players.values()]).toMatchObject([{ avatar: a.id, score: 25, muted: true, attachment: {} }]);
  expect(match.core.standings).toMatchObject({ flags: [0], scores: [scores[0] + 3, scores[1]] });
  expect(a.events("lost")).toEqual([]);
  expect(world.join(1, { party: "us" })).toMatchObject({ id: b.id + 1 });
  expect(match.core.players.get(b.id + 1).profile).toMatchObject({ team: 0, party: a.id });
  expect(match.core.players.get(world.join(1, { key: "the one who is kicked" }).id).muted).toBe(true);
});

test("the players of a dead proxy keep their avatars and what they carry", () => {
  const world = cluster();
  const a = world.join(0, { team: 0 });
  a.go(36.5, 26.5);
  world.stage.crashProxy(0, 60_000);
  world.run(2000);
  expect(a.events("joined")).toHaveLength(2);
  expect(a.scene().self).toMatchObject({ avatar: { id: a.id }, potions: 1 });
});

test.each([1, 2])("the failover scenario breaks no invariant and revokes no pickup, seed %i", (seed) => {
  const { violations, metrics } = finish(shipped("failover", { seed, players: 20 }));
  expect(violations).toEqual([]);
  expect(metrics).toMatchObject({ revokedPickups: 0, duplicatePickups: 0 });
  expect(metrics.pickups).toBeGreaterThan(5);
});
