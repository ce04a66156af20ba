/** Proxy 1 is altered, and proxy 0 is honest. Both are 120 ms from the server, one way. */

import { battle } from "@nearfield/games/battle";
import { distance } from "@nearfield/rules";
import { describe, expect, test } from "vitest";
import { alter } from "../../src/workloads/rogues/altered-proxy.ts";
import { TRICKS } from "../../src/workloads/rogues/tricks.ts";
import { finish, shipped } from "../shipped.ts";
import { reportsOf, simulations, tamper } from "../tamper.ts";
import { BATTLE, expectAt, field, table } from "./table.ts";

function against(kind, { className = "warrior", apart = 1.75 } = {}) {
  const world = table(BATTLE, {}, { serverMs: [120, 120] });
  const [victim, own] = [world.join(0, { className: "warrior", team: 0 }), world.join(1, { className, team: 1 })];
  victim.go(54.5 - apart, 12.5);
  own.go(54.5, 12.5);
  const host = world.stage.proxies[1];
  const trick = typeof kind === "string" ? TRICKS[kind](host.core.context) : kind;
  alter(host.core.context, trick, () => true);
  const run = (forMs, each = () => {}) => {
    for (let ms = 0; ms < forMs; ms += 20) {
      if (ms % 500 === 0) host.act(() => trick.act?.());
      each(ms);
      world.run(20);
    }
  };
  const strike = () => own.do("attack", victim.me().x, victim.me().y);
  return { world, victim, own, run, strike, blames: () => world.stage.match.core.blames };
}

test.each(["falseDelivery", "twoFaced"])("under %s others see the truth within 1 s, and nobody is blamed", (kind) => {
  const { victim, own, run, blames } = against(kind);
  let falseMs = 0;
  let longestMs = 0;
  run(20_000, (ms) => {
    if (ms % 2000 === 0) own.do("steer", ms % 4000 === 0 ? Math.PI / 2 : -Math.PI / 2);
    falseMs = distance(victim.sees(own), own.me()) > 2.5 ? falseMs + 20 : 0;
    longestMs = Math.max(longestMs, falseMs);
  });
  expect(longestMs).toSatisfy((ms) => ms > 0 && ms <= 1000);
  own.do("steer", undefined);
  run(1500);
  expectAt(victim.sees(own), own.me());
  expect(blames()).toEqual([]);
});

test("a victim is shown an attack that was listed as delivered and was not, before it is hit", () => {
  const { victim, run, strike } = against("falseDelivery", { className: "archer", apart: 8 });
  strike();
  run(2000);
  expect(victim.events("hit")[0].atMs - victim.events("attack")[0].atMs).toBeGreaterThan(200);
});

test.each([
  [2.25, 132],
  [3.5, 170],
  [5.5, 170],
])("a sword that is said to begin nearer, from %f tiles, leaves %i health", (apart, health) => {
  const { world, victim, run, strike } = against("longReach", { apart });
  strike();
  run(2000);
  expect([victim.me().health, battle.stateOf(world.truth(victim).vitals).health]).toEqual([health, health]);
});

test("a verdict on another copy of an attack than the server's counts for nothing", () => {
  const aimed = (aim) => (message) => [
    message.type === "attack" ? { ...message, attack: { ...message.attack, aim } } : message,
  ];
  const { world, victim, run, strike } = against(
    { toServer: aimed({ x: 46.5, y: 14 }) },
    { className: "archer", apart: 8 },
  );
  strike();
  run(3000);
  expect([victim.me().health, battle.stateOf(world.truth(victim).vitals).health]).toEqual([170, 170]);
});

test("a walk that is dated back by seconds begins when the server hears of it", () => {
  const { world, own, run } = against("rewinds");
  run(5000);
  own.do("steer", 0);
  run(600);
  expect(world.truth(own).x - 54.5).toSatisfy((tiles) => tiles > 0.5 && tiles < 3);
});

test("blows that a rogue keeps from the server cost two honest proxies none of their trust in each other", () => {
  const world = table(BATTLE, {}, { serverMs: [120, 120, 120] });
  const [victim, own, third] = [0, 1, 1].map((team, proxy) => world.join(proxy, { className: "warrior", team }));
  victim.go(58.75, 12.5);
  own.go(60.5, 12.5);
  third.go(57, 12.5);
  alter(
    world.stage.proxies[1].core.context,
    { toServer: (message) => (message.type === "attack" ? [] : [message]) },
    () => true,
  );
  for (let blow = 0; blow < 40; blow++) {
    own.do("attack", 58.75, 12.5);
    world.run(640);
  }
  expect(victim.events("hit").length).toBeLessThan(13);
  world.run(1500);
  third.do("attack", 58.75, 12.5);
  world.run(80);
  expect([victim.me().health, third.sees(victim).health]).toEqual([132, 132]);
});

test("a hit that is called fatal and is not costs its proxy the say on the next ones", () => {
  const fatal = { toPeers: (message) => [message.type === "hit" ? { ...message, fatal: true } : message] };
  const { victim, own, run } = against(fatal);
  for (let blow = 0; blow < 4; blow++) {
    victim.do("attack", own.me().x, own.me().y);
    run(1300);
  }
  expect([victim.events("revoked").length, victim.sees(own).health]).toEqual([1, 18]);
});

test("a false seal has one pickup taken back, and the next contests with that proxy are the server's", () => {
  const treasures = [16, 22].map((y) => ["$", 22, y]);
  const world = table(
    field([["S", 10, 16], ["S", 34, 16], ...treasures]),
    { rules: "treasure" },
    { serverMs: [120, 120] },
  );
  const [honest, own] = [world.join(0), world.join(1)];
  const { context } = world.stage.proxies[1].core;
  alter(context, TRICKS.falseSeals(context), () => true);
  for (const y of [16.5, 22.5]) {
    honest.do("walkTo", 20.5, y);
    own.go(24.5, y);
    world.run(1000);
    own.do("steer", Math.PI);
    world.run(40);
    honest.do("steer", 0);
    world.run(1000);
  }
  const outcomes = honest.events("pickup").map(({ outcome }) => outcome);
  expect(outcomes.filter((outcome) => outcome !== "pending")).toEqual(["confirmed", "revoked", "lost"]);
});

test("a fallback goes on across a handoff", () => {
  const { world, victim, own } = against({}, { apart: 4 });
  const { context } = world.stage.proxies[0].core;
  context.holdings.avatars.get(own.id).fallbackUntilTick = context.tick + 1000;
  own.go(44.5, 16.5);
  expect(world.turnDelayMs(own, victim, Math.PI / 2)).toBeLessThan(320);
});

test("blows that are held back and sent at once land no faster than a player could strike", () => {
  const { victim, run, strike, blames } = against("heldBlows");
  run(5000, (ms) => ms < 2000 && strike());
  const atMs = victim.events("hit").map((hit) => hit.atMs);
  expect(atMs.length).toBeGreaterThan(1);
  for (const [index, ms] of atMs.entries()) expect(ms - atMs[0]).toBeGreaterThanOrEqual(index * 600 - 320);
  expect(blames()).toEqual([]);
});

test("five blows in two ticks count as one, and their proxy is blamed and decides nothing more", () => {
  const { world, victim, own, run, strike, blames } = against("rapidBlows");
  strike();
  run(1500);
  expect([victim.me().health, blames()]).toMatchObject([132, [{ proxy: 1, offence: "attack" }]]);
  expect(world.turnDelayMs(own, victim, 0)).toBeGreaterThan(240);
  expect(world.turnDelayMs(victim, own, Math.PI)).toBeLessThan(30);
  own.go(80.5, 16.5);
  expect(own.scene().self.authority).toBe("server");
});

test("a proxy is blamed for teleports by the server's own evidence, and a new match room knows of it", () => {
  const world = table(BATTLE, {}, { durable: true });
  const own = world.join(1);
  const { context } = world.stage.proxies[1].core;
  alter(context, TRICKS.teleports(context), () => true);
  for (let turn = 0; turn < 8; turn++) {
    own.do("steer", turn * 2);
    world.run(60);
  }
  world.run(1000);
  world.stage.rooms.crash(world.stage.match, 500);
  world.run(3000);
  expect(world.stage.match.core.blames).toMatchObject([{ proxy: 1, offence: "position" }]);
});

test("a rogue that tells a peer one attack and the server another gets the peer no blame, and its player one hit", () => {
  const aside = (message) =>
    message.type === "attack" ? { ...message, attack: { ...message.attack, aim: { x: 60, y: 30 } } } : message;
  const { victim, run, strike, blames } = against(
    { toPeers: (message) => [aside(message)] },
    { className: "archer", apart: 8 },
  );
  strike();
  run(2000);
  expect([victim.events("attack").length, victim.me().health, blames()]).toEqual([2, 142, []]);
});

test("claims on items that an avatar never goes to are believed a few times, as after an outage, and then no more", () => {
  const treasures = Array.from({ length: 20 }, (_, index) => ["$", 12 + 2 * index, 16]);
  const world = table(field([["S", 4, 14], ["S", 4, 18], ...treasures]), { rules: "treasure", servers: 1 });
  const players = [world.join(1), world.join(1)];
  const { context } = world.stage.proxies[1].core;
  alter(context, TRICKS.falseClaims(context), () => true);
  for (const player of players) player.do("steer", 0);
  world.run(12_000);
  const takes = world.decided("take").length;
  expect(takes).toSatisfy((count) => count > 0 && count <= 8);
});

test("a client that falls silent on purpose can date its turns back a few times, and then no further than others", () => {
  const world = table(BATTLE);
  const player = world.join(0);
  const corrected = Array.from({ length: 8 }, (_, round) => {
    const before = player.events("correction").length;
    // A packet has just gone, so the silence is no longer than this.
    player.do("steer", undefined);
    world.run(40);
    const mend = world.cut(player.actor.host);
    player.do("steer", (round % 2 === 0 ? 1 : -1) * (Math.PI / 2));
    world.run(900);
    mend();
    world.run(1000);
    return player.events("correction").length > before;
  });
  expect([corrected.slice(0, 3), corrected.slice(-2)]).toEqual([
    [false, false, false],
    [true, true],
  ]);
});

describe("the rogue-proxy scenario", () => {
  const SHORT = { seed: 301, players: 32, seconds: 25, quietSeconds: 8 };

  test("breaks no invariant, and blames only what can be proved", () => {
    const { metrics, violations, notes } = finish(shipped("rogue-proxy", SHORT));
    expect(violations).toEqual([]);
    expect(metrics.rogueGains, notes.join("\n")).toBe(0);
    expect(metrics.falseViewMaxMs).toSatisfy((ms) => ms > 0 && ms <= 1000);
    expect(notes.filter((note) => !note.includes("not blamed")).map((note) => note.split(":")[0])).toEqual([
      "teleports at proxy 7",
      "rapidBlows at proxy 7",
    ]);
  });

  test("counts what a rogue gains from a server that relays no attack", () => {
    const experiment = shipped("rogue-proxy", { ...SHORT, seconds: 12, quietSeconds: 0, rogues: { falseDelivery: 1 } });
    for (const { audiences } of simulations(experiment.stage))
      tamper(audiences, "relay", (real, body, message, to) => message.type === "attack" || real(body, message, to));
    expect(finish(experiment).notes.join()).toMatch(/avatar \d+ hit with an attack that its victim was never shown/);
  });

  test("shows a server that blames an honest proxy", () => {
    const reports = reportsOf("rogue-proxy", { ...SHORT, players: 16, seconds: 4, quietSeconds: 0 }, (stage) => {
      for (const { evidence } of simulations(stage))
        tamper(evidence, "note", (real, _proxy, offence) => real(0, offence));
    });
    expect(reports).toMatch(/honest-not-blamed: proxy 0 is honest/);
  });
});

test("a stop that the fast path lost just before a change to server mode still reaches its viewers", () => {
  let losing = false;
  const { world, victim, own, run } = against({ toPeers: (message) => (losing ? [] : [message]) }, { apart: 4 });
  own.do("steer", 0);
  run(400);
  losing = true;
  own.do("steer", undefined);
  world.setMode("server");
  run(2000);
  expectAt(victim.sees(own), own.me());
});
