import { USUAL_TUNING } from "@nearfield/games/battle";
import { MODES } from "@nearfield/rules";
import { describe, expect, test } from "vitest";
import { BATTLE, table } from "./table.ts";

/** Two enemies on either side of the server border, `apart` tiles from each other. */
function duel(mode, classes, apart, delays) {
  const world = table(BATTLE, { mode }, delays);
  const [a, b] = classes.map((className, proxy) => world.join(proxy, { className }));
  a.go(48 - apart / 2, 16.5);
  b.go(48 + apart / 2, 16.5);
  expect([world.truth(a).owner, world.truth(b).owner]).toEqual([0, 1]);
  return { world, a, b };
}

function strike(world, attacker, victim, times = 1) {
  for (let count = 0; count < times; count++) {
    attacker.do("attack", victim.me().x, victim.me().y);
    world.run(1600);
  }
}

describe.each(MODES)("in %s, across a server border", (mode) => {
  test.each([
    ["warrior", 1.75],
    ["archer", 8],
    ["mage", 6],
  ])("a %s hurts once for each attack", (className, apart) => {
    const { world, a, b } = duel(mode, [className, "archer"], apart);
    strike(world, a, b);
    const health = 100 - USUAL_TUNING[className].damage;
    expect([b.me().health, a.sees(b).health]).toEqual([health, health]);
    expect([a.events("hit").length, b.events("attack").length]).toEqual([1, 1]);
  });

  test("an arrow can be dodged, and the first in its way takes it", () => {
    const { world, a, b } = duel(mode, ["archer", "archer"], 9);
    a.do("attack", b.me().x, b.me().y);
    world.run(250);
    b.go(b.me().x, 19.5);
    expect(b.me().health).toBe(100);
    b.go(b.me().x, 16.5);
    const front = world.join(0, { team: 1, className: "archer" });
    const friend = world.join(1, { team: 0, className: "archer" });
    front.go(50.5, 16.5);
    friend.go(46.5, 16.5);
    strike(world, a, b);
    expect([friend, front, b].map((player) => player.me().health)).toEqual([100, 72, 100]);
  });

  test("pulling the plug is no escape from arrows", () => {
    const { world, a, b } = duel(mode, ["archer", "archer"], 6);
    world.cut(b.actor.host);
    world.run(8000);
    strike(world, a, b);
    expect(a.sees(b).health).toBe(72);
  });

  test("death costs the team a point, and the dead come back at their base", () => {
    const { world, a, b } = duel(mode, ["warrior", "mage"], 1.75);
    strike(world, a, b, 3);
    expect(b.me().alive).toBe(false);
    expect(b.events("kill")).toMatchObject([{ killer: { id: a.id }, victim: { id: b.id }, weapon: "sword" }]);
    expect(a.client.standings.scores).toEqual([100, 99]);
    world.run(3000);
    expect(b.me()).toMatchObject({ alive: true, health: 80 });
    expect(Math.hypot(b.me().x - 60.5, b.me().y - 16.5)).toBeLessThanOrEqual(3);
    b.go(55.5, 12.5);
    expect(world.truth(b)).toMatchObject({ x: 55.5, y: 12.5 });
  });

  test("a flag is taken unless an enemy guards it, and scores while it is held", () => {
    const { world, a, b } = duel(mode, ["warrior", "warrior"], 4);
    a.go(47.5, 6.5);
    b.go(49.5, 6.5);
    world.run(4000);
    expect(b.client.standings.flags).toEqual([0]);
    expect(b.client.standings.scores[0]).toBeGreaterThanOrEqual(103);
    a.go(42.5, 6.5);
    world.run(500);
    expect(a.events("capture").map(({ team }) => team)).toEqual([0, 1]);
  });
});

test("an attack made after its actor's death, which it had not heard of, does not stand", () => {
  const { world, a, b } = duel("server", ["warrior", "mage"], 1.75, { serverMs: [10, 150] });
  strike(world, a, b, 2);
  a.do("attack", b.me().x, b.me().y);
  world.run(200);
  b.do("attack", a.me().x, a.me().y);
  world.run(2000);
  expect(b.events("attack").at(-1).avatar).toBe(b.id);
  expect([b.me().alive, a.me().health]).toEqual([false, USUAL_TUNING.warrior.health]);
});

test("a sword is judged at the tick of the swing, however far away the swinger is", () => {
  const { world, a, b } = duel("hybrid", ["warrior", "archer"], 1.75, { serverMs: [400, 10] });
  a.do("attack", b.me().x, b.me().y);
  world.run(40);
  b.do("steer", 0);
  world.run(1500);
  expect(b.me().health).toBe(100 - USUAL_TUNING.warrior.damage);
});

test.each([
  ["hybrid", 72],
  ["client", 100],
])("in %s, a victim that gives no verdict on an arrow is left with %i health", (mode, health) => {
  const { world, a, b } = duel(mode, ["archer", "archer"], 6);
  b.client.player.fights.judge = () => {};
  strike(world, a, b);
  expect(b.me().health).toBe(health);
});

test.each([-1000, 0])(
  "a victim's verdict for a wrong tick (%i from the attack's) does not call off the audit",
  (offset) => {
    const { world, a, b } = duel("hybrid", ["archer", "archer"], 6);
    world.setMode("hybrid", { arrow: "audited" });
    world.run(200);
    const { fights } = b.client.player;
    fights.judge = () => {};
    fights.handleAttack = ({ avatar, id, tick }) =>
      fights.context.send({ type: "verdict", attacker: avatar, id, tick: Math.max(0, tick + offset) });
    strike(world, a, b);
    expect(b.me().health).toBe(72);
  },
);

test("an arrow goes to the first in its way even when one behind reports sooner", () => {
  const { world, a, b } = duel("hybrid", ["archer", "archer"], 6);
  const behind = world.join(0, { team: 1, className: "archer" });
  world.setMode("hybrid", { arrow: "audited" });
  behind.go(52.5, 16.5);
  b.client.player.fights.judge = () => {};
  strike(world, a, b);
  expect([b.me().health, behind.me().health]).toEqual([72, 100]);
});

test("a potion is carried over a border and drunk later, and not wasted at full health", () => {
  const { world, a, b } = duel("hybrid", ["archer", "archer"], 6);
  a.go(36.5, 26.5);
  a.do("drink");
  a.go(55.5, 22.5);
  expect(a.scene().self.potions).toBe(1);
  strike(world, b, a, 2);
  a.do("drink");
  world.run(600);
  expect(a.scene().self).toMatchObject({ potions: 0, avatar: { health: 94 } });
});

test("a match ends with a result that stays put, and the next starts afresh", () => {
  const world = table(BATTLE, { matchSeconds: 15, resultSeconds: 4 });
  const a = world.join(0);
  a.go(48.5, 6.5);
  while (!a.client.standings.over) world.run(100);
  const result = a.client.standings.scores;
  expect(result[0]).toBeGreaterThan(result[1]);
  world.run(3000);
  expect(a.client.standings.scores).toEqual(result);
  world.run(2500);
  expect(a.client.standings).toMatchObject({ round: 2, over: false, scores: [100, 100], flags: [undefined] });
  expect(a.scene().self.score).toBe(0);
  expect(a.me().x).toBeLessThan(40);
  a.go(48.5, 6.5);
  expect(a.client.standings.flags).toEqual([0]);
});
