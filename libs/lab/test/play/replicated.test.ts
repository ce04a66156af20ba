import { addressOf, decodeAll, encode, fromServer, MATCH, proxyToServer } from "@nearfield/protocol";
import { distance } from "@nearfield/rules";
import { describe, expect, test, vi } from "vitest";
import { finish, shipped } from "../shipped.ts";
import { BATTLE, expectAt, field, table } from "./table.ts";

const HUNT = field([
  ["S", 30, 16],
  ["S", 66, 16],
  ["$", 48, 16],
  ["$", 30, 28],
  ["$", 66, 28],
  ["$", 20, 30],
  ["$", 48, 30],
]);

/** The match room is far off, so that any round trip to it would show. */
function replicas(map, settings = {}, peerMs = 20, count = 2) {
  return table(map, { topology: "replicated", ...settings }, { serverMs: Array(count).fill(150), peerMs });
}
const hunt = (peerMs, count) => replicas(HUNT, { rules: "treasure" }, peerMs, count);
const outcomes = (player) => player.events("pickup").map(({ outcome }) => outcome);

/** Returns a way to ask for the messages of one type that a replica's server has said since. */
function overhear(server) {
  const poll = vi.spyOn(server, "poll");
  return (type) =>
    poll.mock.results
      .flatMap(({ value }) => value.filter(({ kind, to }) => kind === "send" && to !== MATCH))
      .flatMap(({ bytes }) => decodeAll(fromServer, bytes))
      .filter((message) => message.type === type);
}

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

describe("a bid", () => {
  test("that waited for a proxy is granted once when that proxy dies and the items are dealt again", () => {
    const world = hunt(20, 3);
    world.cut(world.stage.proxies[1]);
    const a = world.join(0);
    a.go(66.5, 28.5);
    expect(outcomes(a)).toEqual(["pending"]);
    world.stage.crashProxy(1, 60_000);
    world.run(2000);
    expect(world.decided("take")).toMatchObject([{ item: 2, avatar: a.id }]);
    expect(a.scene().self.score).toBe(10);
  });

  test("is not granted again when the owner that granted it dies before the bidder has heard", () => {
    const world = hunt(200, 3);
    const { proxies } = world.stage;
    const [a, b] = [world.join(0), world.join(2)];
    b.go(50.8, 30.5);
    a.go(44, 30.5);
    a.do("walkTo", 48.5, 30.5);
    while (outcomes(a).length === 0) world.run(10);
    world.run(250);
    world.cut(proxies[0], proxies[1]);
    world.run(1000);
    expect([outcomes(a), world.decided("take").length]).toEqual([["pending"], 1]);
    world.stage.crashProxy(1, 60_000);
    world.run(2000);
    expect(world.decided("take")).toMatchObject([{ item: 4, server: 1 }]);
    expect(outcomes(a)).toEqual(["pending", "confirmed"]);
  });

  test("is made once, however often its claim is repeated", () => {
    const world = hunt(20);
    const mend = world.cut(...world.stage.proxies);
    const a = world.join(0);
    a.go(48.5, 16.5);
    const claim = { type: "claim", avatar: a.id, item: 0, generation: 0, tick: 0, leased: false, vouched: true };
    const bytes = encode(proxyToServer, { ...claim, life: world.truth(a).vitals.life });
    const said = overhear(world.stage.proxies[0].core.server);
    for (let tick = 0; tick < 10; tick++) {
      world.stage.proxies[0].act(({ server }, nowMs) => server.receive(addressOf("proxy", 0), bytes, nowMs));
      world.run(40);
    }
    expect(said("mark")).not.toEqual([]);
    expect([...said("bid"), ...said("outcome")]).toEqual([]);
    mend();
    world.run(4000);
    expect(outcomes(a)).toEqual(["pending", "confirmed"]);
  });
});

test("a proxy that joins is told the last taking of an item, and not its whole past", () => {
  const world = hunt(20);
  const a = world.join(0);
  world.stage.crashProxy(1, 125_000);
  for (let generation = 0; generation < 2; generation++) {
    a.go(48.5, 16.5);
    a.go(44, 16.5);
    world.run(30_000);
  }
  const said = overhear(world.stage.proxies[0].core.server);
  world.run(65_000);
  expect(new Set(said("taken").map(({ generation }) => generation))).toEqual(new Set([1]));
  expect(world.stage.servers[1].core.items.get(0).state).toMatchObject({ generation: 2, present: true });
});

describe("a player who has moved to another proxy can play", () => {
  function move(world, player, proxy) {
    const { network, proxies } = world.stage;
    const from = proxies[player.actor.proxy];
    player.actor.proxy = proxy;
    network.sever(player.actor.host, from);
  }

  function expectToWalk(world, player) {
    world.run(5000);
    expect(player.client.playing).toBe(true);
    player.go(40, 20);
    const [avatar] = world.stage.servers[player.actor.proxy].core.avatars;
    expectAt(avatar, { x: 40, y: 20 });
  }

  test("when the old one dies before it could hand the avatar over", () => {
    const world = replicas(BATTLE, {}, 20, 3);
    const { proxies } = world.stage;
    const a = world.join(1, { team: 0 });
    for (const other of [0, 2]) world.cut(proxies[1], proxies[other]);
    move(world, a, 0);
    world.run(2000);
    world.stage.crashProxy(1, 1000);
    expectToWalk(world, a);
  });

  test("when the new one dies before the match room has heard that it has the avatar", () => {
    const world = replicas(BATTLE, {}, 20, 3);
    const { proxies, match } = world.stage;
    const a = world.join(0, { team: 0 });
    move(world, a, 1);
    while (world.decided("handoff").length === 0) world.run(1);
    world.cut(proxies[1], match);
    world.run(1000);
    world.stage.crashProxy(1, 60_000);
    expectToWalk(world, a);
  });
});

test("a replica that cannot read the match room's word joins afresh", () => {
  const world = hunt(20);
  world.stage.proxies[0].act((core, nowMs) => core.receive(MATCH, Uint8Array.of(255), nowMs));
  world.run(4000);
  expect(world.closes).toContainEqual(expect.stringMatching(/^match/));
  expect(world.stage.proxies[0].core.census.peers).toMatchObject([{ proxy: 1, live: true }]);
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
  ["chaos", { seconds: 34, seed: 201 }],
  ["failover", { behaviour: "raider", seed: 202, roomCrashesPerMinute: 0, storeOutagesPerMinute: 0 }],
])("%s breaks no invariant", (name, overrides) => {
  const scenario = shipped(name, { topology: "replicated", map: "duel", players: 32, ...overrides });
  const { violations, metrics } = finish(scenario);
  expect(violations).toEqual([]);
  expect(metrics.pickups).toBeGreaterThan(5);
  expect(metrics.kills).toBeGreaterThan(5);
  expect(metrics.contestedPickups).toBeGreaterThan(0);
});

test("when the only proxy starts again, the flags are free in the standings as they are on the map", () => {
  const world = replicas(BATTLE, {}, 20, 1);
  const [a, b] = [world.join(0, { team: 0 }), world.join(0, { team: 1 })];
  a.go(48.5, 6.5);
  a.go(36, 6);
  b.go(48.5, 6.5);
  a.actor.gone = b.actor.gone = true;
  world.stage.crashProxy(0, 1000);
  world.run(4000);
  expect(world.stage.match.core.standings.flags).toEqual([undefined]);
  world.join(0, { team: 0 }).go(48.5, 6.5);
  expect(world.stage.match.core.standings.flags).toEqual([0]);
});

test("two proxies that never link keep no item from the players of a third", () => {
  const world = hunt(20, 3);
  world.cut(...world.stage.proxies.slice(0, 2));
  world.run(16_000);
  const [a, c] = [world.join(0), world.join(2)];
  a.go(66.5, 28.5);
  a.go(60, 28);
  c.go(66.5, 28.5);
  world.run(1000);
  expect(world.decided("take")).toMatchObject([{ avatar: c.id }]);
});
