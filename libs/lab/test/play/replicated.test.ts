import { distance } from "@nearfield/rules";
import { describe, expect, test } from "vitest";
import { finish, shipped } from "../shipped.ts";
import { BATTLE, expectAt, field, table } from "./table.ts";

const HUNT = field([
  ["S", 30, 16],
  ["S", 66, 16],
  ["$", 48, 16],
  ["$", 30, 28],
  ["$", 66, 28],
]);

/** The match room is far off, so that any round trip to it would show. */
function replicas(map, settings = {}, peerMs = 20, count = 2) {
  return table(map, { topology: "replicated", ...settings }, { serverMs: Array(count).fill(150), peerMs });
}
const hunt = (peerMs, count) => replicas(HUNT, { rules: "treasure" }, peerMs, count);
const outcomes = (player) => player.events("pickup").map(({ outcome }) => outcome);

function responseMs(player) {
  const [asked, answered] = player.events("pickup").slice(-2);
  return answered.atMs - asked.atMs;
}

test("an avatar is active at its player's proxy wherever it walks, and every proxy holds it", () => {
  const world = replicas(BATTLE);
  const [a, b] = [world.join(0, { team: 0 }), world.join(1, { team: 0 })];
  expect(world.turnDelayMs(a, b, 0)).toBeLessThan(5 + 20 + 5 + 5);
  a.go(90, 3);
  expect([world.truth(a).owner, world.truth(b).owner]).toEqual([0, 1]);
  expect(world.decided("handoff")).toEqual([]);
  for (const { core } of world.stage.proxies) {
    expect(core.regions.size).toBe(world.stage.game.regions.count);
    expectAt(core.avatars.get(a.id), { x: 90, y: 3 });
  }
});

test("a hit is evaluated by the victim's proxy, and both players hear of it (figure 6)", () => {
  const world = replicas(BATTLE);
  const [a, b] = [world.join(0, { team: 0, className: "archer" }), world.join(1, { team: 1 })];
  a.go(44, 16);
  b.go(50, 16);
  a.do("attack", 50, 16);
  world.run(1500);
  expect(world.decided("attack")).toMatchObject([{ avatar: a.id, server: 0 }]);
  expect(world.decided("hit")).toMatchObject([{ victim: b.id, server: 1 }]);
  for (const player of [a, b]) expect(player.events("hit")).toMatchObject([{ victim: b.id, damage: 28 }]);
});

describe("virtual collision areas", () => {
  // Two ticks and the delay, at walking speed, rounded up to a sixteenth of a tile.
  test.each([
    [20, 0.4375],
    [60, 0.5625],
    [200, 0.625],
  ])(
    "with %i ms between two proxies keep their avatars %f tiles further apart, and a sword reaches",
    (peerMs, tiles) => {
      const world = replicas(BATTLE, {}, peerMs);
      const [a, b] = [world.join(0, { team: 0, className: "warrior" }), world.join(1, { team: 1 })];
      a.go(42, 16);
      b.go(48, 16);
      let nearest = Number.POSITIVE_INFINITY;
      a.do("steer", 0);
      while (a.me().x < 46.3) {
        world.run(40);
        nearest = Math.min(nearest, distance(a.me(), b.me()));
      }
      a.do("attack", 48, 16);
      for (let tick = 0; tick < 40; tick++) {
        world.run(40);
        nearest = Math.min(nearest, distance(a.me(), b.me()));
      }
      expect(a.client.sightings.get(b.id).marginTiles).toBe(tiles);
      expect(nearest).toBeGreaterThan(0.8 + tiles);
      expect(nearest).toBeLessThan(0.8 + tiles + 0.35);
      expect(world.decided("hit")).toMatchObject([{ victim: b.id }]);
      expect(world.decided("correction")).toEqual([]);
    },
  );

  test("are kept by the server against a client that ignores them", () => {
    const world = replicas(BATTLE, {}, 60);
    const [a, b] = [world.join(0, { team: 0 }), world.join(1, { team: 1 })];
    a.go(42, 16);
    b.go(48, 16);
    a.client.sightings.get(b.id).marginTiles = 0;
    a.do("steer", 0);
    for (let tick = 0; tick < 60; tick++) {
      world.run(40);
      expect(distance(world.truth(a), world.truth(b))).toBeGreaterThan(0.8 + 0.5);
    }
  });

  test("do not lie between the players of one proxy", () => {
    const world = replicas(BATTLE);
    const [a, b] = [world.join(0, { team: 0 }), world.join(0, { team: 0 })];
    expect(a.client.sightings.get(b.id).marginTiles).toBe(0);
  });
});

describe("a pickup", () => {
  test("needs no round trip where no other proxy's avatar can be, whoever owns the item", () => {
    const world = hunt(100);
    const a = world.join(0);
    world.join(1);
    for (const [x, y] of [
      [30.5, 28.5],
      [48.5, 16.5],
    ]) {
      a.go(x, y);
      expect(responseMs(a)).toBeLessThan(130);
    }
    expect(world.decided("take")).toMatchObject(Array(2).fill({ server: 0, atOnce: true }));
    expect(a.scene().self.score).toBe(20);
  });

  test("goes to the item's owner where the link is too slow to rule a rival out", () => {
    const takenWith = (peerMs) => {
      const world = hunt(peerMs);
      const [a, b] = [world.join(1), world.join(0)];
      b.go(52, 16.5);
      a.go(48.5, 16.5);
      world.run(2000);
      expect(outcomes(a)).toEqual(["pending", "confirmed"]);
      return world.decided("take");
    };
    expect(takenWith(20)).toMatchObject([{ server: 1, atOnce: true }]);
    expect(takenWith(500)).toMatchObject([{ server: 0, atOnce: false }]);
  });

  test("is not doubled by two who reach it while their proxies cannot hear each other", () => {
    const world = hunt(20);
    const [a, b] = [world.join(0), world.join(1)];
    a.go(42, 16.5);
    b.go(56, 16.5);
    const mend = world.cut(...world.stage.proxies);
    for (const player of [a, b]) player.do("walkTo", 48.5, 16.5);
    world.run(5000);
    mend();
    world.run(3000);
    expect([outcomes(a), outcomes(b)]).toEqual([
      ["pending", "confirmed"],
      ["pending", "lost"],
    ]);
  });
});

test("when a proxy dies, its avatars and items go to the others, and its players come back as they were", () => {
  const world = replicas(BATTLE, {}, 20, 3);
  const [a, b] = [world.join(1, { team: 0 }), world.join(0, { team: 0 })];
  const gone = world.join(1, { team: 1 });
  a.go(36.5, 26.5);
  gone.actor.gone = true;
  world.stage.crashProxy(1, 60_000);
  world.run(3000);
  expect(a.scene().self).toMatchObject({ avatar: { id: a.id }, potions: 1 });
  expect(world.stage.servers[2].core.avatars.values().find(({ id }) => id === a.id)).toBeDefined();
  expect(b.client.playing).toBe(true);
  const heirs = world.stage.servers.filter(
    ({ core, down }) => !down && [...core.avatars].some(({ id }) => id === gone.id),
  );
  expect(heirs).toHaveLength(1);

  // The potion was the dead proxy's. With two at it, it takes an owner to give it.
  a.go(40.5, 26.5);
  b.go(32.5, 26.5);
  world.run(20_000);
  a.go(38.2, 26.5);
  b.go(36, 26.5);
  expect(world.decided("take").at(-1)).toMatchObject({
    item: 1,
    generation: 1,
    avatar: b.id,
    server: 2,
    atOnce: false,
  });
});

test("replicas on one network multicast, fall back to unicast for one that stops hearing it, and lose nothing", () => {
  const world = replicas(BATTLE, {}, 1, 3);
  const { network, proxies } = world.stage;
  const deaf = new Set([proxies[2]]);
  let sent = 0;
  network.multicast(proxies, (to) => !deaf.has(to) && ++sent % 7 !== 0);
  const [a, b, c] = proxies.map((_, proxy) => world.join(proxy, { team: 0 }));
  const grouped = () =>
    proxies[0].core.census.peers.toSorted((x, y) => x.proxy - y.proxy).map((peer) => peer.multicast);
  const walk = (x) => {
    a.go(x, 20);
    for (const viewer of [b, c]) expectAt(viewer.sees(a), { x, y: 20 });
  };
  walk(30);
  expect(grouped()).toEqual([true, false]);
  deaf.add(proxies[1]).delete(proxies[2]);
  walk(40);
  expect(grouped()).toEqual([false, true]);
  expect(world.closes).toEqual([]);
});

test.each([
  ["chaos", { map: "meadow", players: 20, seed: 201 }],
  ["failover", { players: 20, seed: 202, roomCrashesPerMinute: 0, storeOutagesPerMinute: 0 }],
])("%s breaks no invariant", (name, overrides) => {
  const { violations, metrics } = finish(shipped(name, { topology: "replicated", ...overrides }));
  expect(violations).toEqual([]);
  expect(metrics.pickups).toBeGreaterThan(5);
});
