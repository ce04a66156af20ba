import { MODES, PROXIMITY_POLICY } from "@nearfield/rules";
import { describe, expect, test } from "vitest";
import { BATTLE, expectAt, field, table } from "./table.ts";

function twoPlayers(settings, delays) {
  const world = table(BATTLE, settings, delays);
  const [a, b] = [world.join(0), world.join(1)];
  a.go(42.5, 16.5);
  b.go(54.5, 16.5);
  return { world, a, b };
}

test.each([
  ["hybrid", {}, 20],
  ["client", {}, 20],
  ["server", {}, 310],
  ["client", { fastPath: false }, 310],
])("in %s with %o, a turn takes the wire time of its path", (mode, authority, wireMs) => {
  const { world, a, b } = twoPlayers({ mode, authority }, { serverMs: [150, 150] });
  const delayMs = world.turnDelayMs(a, b, Math.PI / 2);
  expect(delayMs).toBeGreaterThanOrEqual(wireMs - 0.01);
  expect(delayMs).toBeLessThan(wireMs + 5);
});

test("authority follows proximity, and without the provisional path so does delay", () => {
  const { world, a, b } = twoPlayers({ authority: { provisional: false } });
  a.go(42.5, 27.5);
  expect(a.scene().self.authority).toBe("client");
  expect(world.turnDelayMs(a, b, 0)).toBeLessThan(25);
  b.go(46.5, 27.5);
  expect(a.scene().self.authority).toBe("server");
  expect(world.turnDelayMs(a, b, Math.PI / 2)).toBeGreaterThan(125);
});

test("a long lease reaches a player who connects after it was granted, on either proxy", () => {
  const world = table(BATTLE, {}, { policy: { ...PROXIMITY_POLICY, leaseTicks: () => 5000 } });
  const key = "one-and-the-same-key";
  for (const proxy of [0, 0, 1]) expect(world.join(proxy, { key }).scene().self.authority).toBe("client");
});

describe.each(MODES)("in %s", (mode) => {
  test("a walk across a server border has no pause, jump, correction or reconnect", () => {
    const { world, a, b } = twoPlayers({ mode });
    b.go(50.5, 20.5);
    a.do("steer", 0);
    world.run(400);
    let last = [a.me().x, b.sees(a).x];
    for (let frame = 0; frame < 250; frame++) {
      world.run(16);
      const now = [a.me().x, b.sees(a).x];
      for (const index of [0, 1]) expect(now[index] - last[index]).toBeCloseTo(0.064, 2);
      last = now;
    }
    expect(world.decided("handoff")).toMatchObject([{ avatar: a.id, to: 1, fast: true }]);
    expect([a.events("correction"), a.events("lost")]).toEqual([[], []]);
  });

  test("two who walk at each other get past without overlapping, and all agree where they end", () => {
    const { world, a, b } = twoPlayers({ mode });
    a.do("walkTo", 54.5, 16.5);
    b.do("walkTo", 42.5, 16.5);
    let nearest = 99;
    for (let tick = 0; tick < 150; tick++) {
      world.run(40);
      nearest = Math.min(
        nearest,
        Math.hypot(world.truth(a)?.x - world.truth(b)?.x, world.truth(a)?.y - world.truth(b)?.y) || 99,
      );
    }
    expect(nearest).toBeGreaterThan(0.6);
    expect(nearest).toBeLessThan(1.5);
    for (const seen of [a.me(), b.sees(a), world.truth(a)]) expectAt(seen, { x: 54.5, y: 16.5 });
  });
});

test("the server corrects one who walked through an avatar that it could not see yet, at most five times a second", () => {
  const { world, a, b } = twoPlayers({}, { serverMs: [20, 20], peerMs: 600 });
  world.run(9000);
  b.go(48.5, 14.5);
  a.do("steer", 0);
  world.run(850);
  b.do("walkTo", 48.5, 16.5);
  world.run(3000);
  a.do("steer", undefined);
  world.run(2000);
  const ticks = world
    .decided("correction")
    .filter(({ avatar }) => avatar === a.id)
    .map(({ tick }) => tick);
  expect(ticks.length).toBeGreaterThan(0);
  for (let index = 1; index < ticks.length; index++) expect(ticks[index] - ticks[index - 1]).toBeGreaterThanOrEqual(5);
  expect(a.events("correction").length).toBeGreaterThan(0);
  for (const seen of [a.me(), b.sees(a)]) expectAt(seen, world.truth(a));
});

test("walking along a border does not flap", () => {
  const { world, a } = twoPlayers({});
  for (let leg = 0; leg < 8; leg++) a.go(leg % 2 === 0 ? 48.75 : 47.25, 10 + leg * 2);
  expect(world.decided("handoff")).toEqual([]);
});

test("into a region that the proxy does not hold, the handoff takes the slow path and the walk goes on", () => {
  const world = table(BATTLE, { marginTiles: 0 });
  const a = world.join(0);
  a.go(70.5, 24.5);
  world.run(7000);
  expect(world.decided("handoff")).toMatchObject([{ to: 1, fast: false }]);
  expect(a.events("correction")).toEqual([]);
  expectAt(world.truth(a), { x: 70.5, y: 24.5 });
  expect([...world.stage.proxies[0].core.regions.keys()]).toEqual([10]);
  expect(world.closes).toEqual(["server: no longer needed"]);
});

test("a client is told of nothing outside its view", () => {
  const { world, a, b } = twoPlayers({});
  b.go(65.5, 16.5);
  expect(world.stage.proxies[0].core.avatars.has(b.id)).toBe(true);
  expect(a.client.sightings.has(b.id)).toBe(false);
  expect(world.turnDelayMs(b, a, Math.PI / 2)).toBeUndefined();
  b.go(61.5, 16.5);
  expectAt(a.sees(b), { x: 61.5, y: 16.5 });
});

test("when two proxies lose their link, the server relays for them until it is back", () => {
  const { world, a, b } = twoPlayers({});
  const mend = world.cut(...world.stage.proxies);
  a.go(42.5, 19.5);
  world.run(1500);
  expectAt(b.sees(a), { x: 42.5, y: 19.5 });
  expect(world.turnDelayMs(a, b, 0)).toBeGreaterThan(125);
  mend();
  world.run(2000);
  expect(world.turnDelayMs(a, b, 0)).toBeLessThan(25);
});

test("records that come by the fast path long before a stalled server lists their avatar still count", () => {
  const { world, a, b } = twoPlayers({});
  a.go(6.5, 16.5);
  world.run(3000);
  expect(world.stage.proxies[1].core.avatars.has(a.id)).toBe(false);
  const { network, proxies, servers } = world.stage;
  const { conditions } = network;
  const stalled = (from, to) => from === servers[0] && to === proxies[1];
  network.conditions = (from, to) => (stalled(from, to) ? { delayMs: 12_000 } : conditions(from, to));
  b.go(30.5, 20.5);
  a.go(14.5, 10.5);
  world.run(15_000);
  expectAt(b.sees(a), { x: 14.5, y: 10.5 });
});

test("a silent client's heading expires, and after ten seconds it returns to its avatar through another proxy", () => {
  const { world, a, b } = twoPlayers({});
  a.do("steer", Math.PI / 2);
  world.run(100);
  const mend = world.cut(a.actor.host);
  a.do("steer", undefined);
  world.run(10_000);
  expect(b.sees(a).moving).toBe(false);
  expect(b.sees(a).y).toBeLessThan(16.5 + 5.6);
  a.actor.proxy = 1;
  mend();
  world.run(3000);
  expect(a.client.player.avatar).toBe(a.id);
  a.go(44.5, 12.5);
  for (const seen of [a.me(), b.sees(a), world.truth(a)]) expectAt(seen, { x: 44.5, y: 12.5 });
});

test("without wall prediction a client walks into a wall until the server says so", () => {
  const wall = Array.from({ length: 32 }, (_, y) => ["#", 20, y]);
  const marks = [["1", 12, 6], ["2", 4, 26], ...wall];
  const world = table(field(marks), { mode: "server", authority: { predictWalls: false } }, { serverMs: [150] });
  const a = world.join(0);
  let furthest = 0;
  a.do("steer", 0);
  for (let tick = 0; tick < 100; tick++) {
    world.run(40);
    furthest = Math.max(furthest, a.me().x);
  }
  a.do("steer", undefined);
  world.run(2000);
  expect(furthest).toBeGreaterThan(20.5);
  expect(a.me().x).toBeLessThan(19.61);
  expectAt(a.me(), world.truth(a));
});

test("the mode changes in a running match", () => {
  const { world, a, b } = twoPlayers({});
  const delays = ["server", "hybrid", "server", "client"].map((mode, index) => {
    world.setMode(mode);
    world.run(200);
    expect(a.client.mode).toBe(mode);
    return world.turnDelayMs(a, b, index * Math.PI + Math.PI / 2) > 100;
  });
  expect(delays).toEqual([true, false, true, false]);
  expect([a.events("correction"), a.events("lost")]).toEqual([[], []]);
});
