/** Proxy 1 is altered, and proxy 0 is honest. Both are 120 ms from the server, one way. */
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
    expect(metrics.falseViewMaxMs).toSatisfy((ms) => ms > 0 && ms <= 1000);
    expect(notes.filter((note) => !note.includes("not blamed")).map((note) => note.split(":")[0])).toEqual([
      "teleports at proxy 7",
      "rapidBlows at proxy 7",
    ]);
  });

  test("shows a server that blames an honest proxy", () => {
    const reports = reportsOf("rogue-proxy", { ...SHORT, players: 16, seconds: 4, quietSeconds: 0 }, (stage) => {
      for (const { evidence } of simulations(stage))
        tamper(evidence, "note", (real, _proxy, offence) => real(0, offence));
    });
    expect(reports).toMatch(/honest-not-blamed: proxy 0 is honest/);
  });
});
