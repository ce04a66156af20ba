/** Verdicts at the edge: the victim's proxy decides, and the server checks. Delays are one way. */

import { battle, USUAL_TUNING } from "@nearfield/games/battle";
import { describe, expect, test } from "vitest";
import { BATTLE, table } from "./table.ts";

function duel(classes, { proxies = [0, 0], apart = 1.75, mode = "hybrid", ...delays } = {}) {
  const world = table(BATTLE, { mode }, { serverMs: [120, 120], ...delays });
  const [a, b] = classes.map((className, team) => world.join(proxies[team], { className, team }));
  a.go(48 - apart / 2, 16.5);
  b.go(48 + apart / 2, 16.5);
  /** Returns when the attack was made. */
  const strike = (attacker, victim, thenMs = 1600) => {
    const atMs = world.stage.network.nowMs;
    attacker.do("attack", victim.me().x, victim.me().y);
    world.run(thenMs);
    return atMs;
  };
  const shownMs = (type) => Math.max(...[a, b].map((player) => player.events(type).at(-1).atMs));
  const { context } = world.stage.proxies[proxies[1]].core;
  return { world, a, b, strike, shownMs, victimsProxy: context };
}

describe.each([20, 120, 400])("%i ms from the server", (serverMs) => {
  const delays = { serverMs: [serverMs, serverMs] };

  test("a sword's hits and its kill show to both within 60 ms, once each, and all stand", () => {
    const { world, a, b, strike, shownMs } = duel(["warrior", "mage"], delays);
    for (const health of [42, 4, 0]) {
      const atMs = strike(a, b, 60);
      expect([b.me().health, a.sees(b).health]).toEqual([health, health]);
      expect(shownMs(health > 0 ? "hit" : "kill") - atMs).toBeLessThan(60);
      world.run(1513);
    }
    for (const player of [a, b])
      expect(["hit", "kill", "revoked"].map((type) => player.events(type).length)).toEqual([3, 1, 0]);
    expect(world.decided("hit").map(({ fatal }) => fatal)).toEqual([false, false, true]);
  });

  test.each(["archer", "mage"])("the shot of a %s shows within 40 ms of meeting its victim", (className) => {
    const { world, a, b, strike, shownMs } = duel([className, "warrior"], { ...delays, apart: 6 });
    strike(a, b, 2500);
    const { matchMs, network } = world.stage;
    const metMs = world.decided("hit")[0].metTick * 40 - matchMs + network.nowMs;
    expect(shownMs("hit") - metMs).toBeGreaterThanOrEqual(0);
    expect(shownMs("hit") - metMs).toBeLessThan(40);
  });
});

test("the modes differ in a fight between two proxies: who sees a blow, and how soon", () => {
  const delaysMs = (mode) => {
    const { a, b, strike } = duel(["warrior", "warrior"], { mode, proxies: [0, 1], peerMs: 50 });
    const atMs = strike(a, b);
    return [a, b].map((player) => player.events("hit")[0].atMs - atMs);
  };
  const [server, client, hybrid] = ["server", "client", "hybrid"].map(delaysMs);
  expect(Math.min(...server)).toBeGreaterThan(240);
  expect(client[0]).toBeGreaterThan(client[1] + 40);
  expect(client[0]).toBeLessThan(160);
  expect(Math.max(...hybrid)).toBeLessThan(100);
});

test("in a duel between two proxies, the attacker sees each blow at once, the last too", () => {
  const { a, b, strike } = duel(["warrior", "mage"], { proxies: [0, 1], peerMs: 100 });
  for (let blow = 0; blow < 3; blow++) expect(-strike(a, b, 700) + a.events("hit").at(-1).atMs).toBeLessThan(60);
  expect([b.me().alive, a.events("revoked")]).toEqual([false, []]);
});

test("a hit is not taken back while the server's word is only held up", () => {
  const { world, a, b, strike } = duel(["warrior", "mage"], { proxies: [0, 1] });
  const mends = world.stage.rooms.servers.map((server) => world.cut(server));
  strike(a, b, 1200);
  for (const mend of mends) mend();
  world.run(3000);
  for (const player of [a, b]) expect([player.events("hit").length, player.events("revoked")]).toEqual([1, []]);
});

test("the dead stop at once, and two who strike before either's proxy could know kill each other", () => {
  const { world, a, b, strike } = duel(["archer", "archer"], { proxies: [0, 1], peerMs: 100, apart: 2 });
  for (let round = 0; round < 4; round++) {
    strike(a, b, 80);
    strike(b, a, round < 3 ? 1600 : 200);
  }
  const { x } = b.me();
  b.do("steer", 0);
  world.run(1500);
  expect([a.me().alive, b.me().alive, b.me().x]).toEqual([false, false, x]);
  expect([a.client.standings.scores, a.events("revoked"), b.events("revoked")]).toEqual([[99, 99], [], []]);
});

test.each([-30, 30])(
  "a potion drunk %i ms after the last blow heals at once, or not at all, and that stands",
  (afterMs) => {
    const { world, a, b, strike } = duel(["warrior", "mage"]);
    const { x, y } = b.me();
    b.go(36.5, 26.5);
    b.go(x, y);
    for (let blow = 0; blow < 2; blow++) strike(a, b);
    if (afterMs > 0) strike(a, b, afterMs);
    b.do("drink");
    expect(b.me().health).toBe(afterMs > 0 ? 0 : 54);
    if (afterMs < 0) {
      world.run(-afterMs);
      strike(a, b, 0);
    }
    world.run(2000);
    const health = afterMs > 0 ? 0 : 16;
    expect([b.me().health, a.sees(b).health, battle.stateOf(world.truth(b).vitals).health]).toEqual([
      health,
      health,
      health,
    ]);
    expect([b.events("act").length, a.events("act").length]).toEqual(afterMs > 0 ? [0, 0] : [1, 1]);
    expect(b.events("revoked")).toEqual([]);
  },
);

test("a potion that was just picked up heals once, however often it is pressed", () => {
  const { world, a, b, strike } = duel(["warrior", "warrior"]);
  for (let blow = 0; blow < 4; blow++) strike(a, b, 700);
  b.do("walkTo", 36.5, 26.5);
  while (!b.events("pickup").some(({ outcome }) => outcome === "confirmed")) world.run(10);
  const healths = new Set();
  for (let ms = 0; ms < 2000; ms += 40) {
    b.do("drink");
    world.run(40);
    healths.add(b.me().health);
  }
  expect([[...healths], battle.stateOf(world.truth(b).vitals), b.scene().self.potions]).toMatchObject([
    [68],
    { health: 68, potions: 0 },
    0,
  ]);
});

test("a claim on a potion that has gone heals nobody", () => {
  const { world, a, b, strike } = duel(["warrior", "warrior"], { proxies: [0, 1] });
  strike(a, b);
  a.go(36.5, 26.5);
  a.go(33.5, 26.5);
  b.go(36.5, 26.5);
  const send = b.client.intercept((message) => message);
  const tick = Math.floor(world.stage.matchMs / 40) + 1;
  b.actor.host.act(() => {
    send({ type: "claim", item: 1, generation: 0, life: 0, tick, leased: false });
    send({ type: "act", ability: 0, tick });
  });
  world.run(100);
  expect([b.me().health, a.sees(b).health]).toEqual([132, 132]);
});

test.each([
  ["client", 142],
  ["hybrid", 170],
])("in %s mode a victim who is cut off while an arrow flies is left with %i health", (mode, health) => {
  const { world, a, b, strike } = duel(["archer", "warrior"], { mode, apart: 8 });
  strike(a, b, 200);
  const mend = world.cut(b.actor.host);
  world.run(600);
  expect(b.me().health).toBe(health);
  mend();
  world.run(2000);
  expect([b.me().health, b.events("hit").length]).toEqual([142, 1]);
});

test("a hit whose word an outage holds up for many seconds is not shown a second time", () => {
  const { world, a, b, strike } = duel(["warrior", "warrior"]);
  strike(a, b, 9000);
  const hit = a.events("hit")[0];
  a.client.player.handle(hit, world.stage.matchMs);
  world.run(100);
  expect(a.events("hit")).toHaveLength(1);
});

describe("an altered proxy", () => {
  test.each([
    ["archer", 6],
    ["warrior", 1.75],
  ])("that withholds its verdicts saves its player from no %s", (className, apart) => {
    const { world, a, b, strike, victimsProxy } = duel([className, "mage"], { proxies: [0, 1], apart });
    victimsProxy.hits.land = () => {};
    strike(a, b, 1400);
    const health = 80 - USUAL_TUNING[className].damage;
    expect([a.sees(b).health, battle.stateOf(world.truth(b).vitals).health, a.events("hit").length]).toEqual([
      health,
      health,
      1,
    ]);
  });

  test("that says its player is dead is put right within a second, and soon not believed", () => {
    const { world, a, b, victimsProxy } = duel(["warrior", "mage"], { proxies: [0, 1] });
    const seemsDead = [1, 2, 3, 4].map((id) => {
      const lie = { type: "hit", attacker: a.id, id, victim: b.id, life: 0, tick: victimsProxy.tick, fatal: true };
      world.stage.proxies[1].act(() => victimsProxy.peers.multicast([0], lie));
      world.run(50);
      const { alive } = a.sees(b);
      world.run(980);
      expect(a.sees(b)).toMatchObject({ alive: true, health: 80 });
      return !alive;
    });
    expect(seemsDead).toEqual([true, false, false, false]);
    expect(a.events("revoked").filter(({ fatal }) => fatal)).toHaveLength(1);
    expect([a.events("respawn"), a.events("act"), a.client.standings.scores]).toEqual([[], [], [100, 100]]);
  });

  test("that shows a peer blows which it keeps from the server takes no health, and kills nobody by them", () => {
    const { world, a, b, strike } = duel(["warrior", "mage"], { proxies: [0, 1] });
    const { uplinks } = world.stage.proxies[0].core.context;
    const send = uplinks.send.bind(uplinks);
    strike(a, b);
    uplinks.send = (server, message, ...rest) => message.type === "attack" || send(server, message, ...rest);
    strike(a, b, 640);
    uplinks.send = send;
    strike(a, b, 100);
    expect(b.me().alive).toBe(false);
    world.run(900);
    expect(b.me()).toMatchObject({ alive: true, health: 4 });
    b.go(52.5, 12.5);
    expect(world.truth(b)).toMatchObject({ x: 52.5, y: 12.5, vitals: { life: 0, state: [4, 0] } });
  });
});
