import { battle } from "@nearfield/games/battle";
import { describe, expect, test } from "vitest";
import { ownedAvatars } from "../../src/observer/truth.ts";
import { BATTLE, table } from "./table.ts";

const owned = (world, { id }) => ownedAvatars(world.stage).get(id);

/** An archer at proxy 0, six tiles from a mage at proxy 1. Three arrows kill the mage. */
function duel(topology, proxies = 3) {
  const world = table(BATTLE, { topology }, { serverMs: Array(proxies).fill(20) });
  const archer = world.join(0, { team: 0, className: "archer" });
  const mage = world.join(1, { team: 1, className: "mage" });
  archer.go(44, 16);
  mage.go(50, 16);
  const shoot = (thenMs) => {
    archer.do("attack", 50, 16);
    world.run(thenMs);
  };
  return { world, archer, mage, shoot, proxies: world.stage.proxies };
}

describe("when a replica fails", () => {
  test("a death that the match room has counted stands, although the heir never heard of it", () => {
    const { world, mage, shoot, proxies } = duel("replicated");
    shoot(900);
    shoot(900);
    shoot(100);
    const mends = [world.cut(proxies[1], proxies[0]), world.cut(proxies[1], proxies[2])];
    world.run(700);
    const [{ tick: deathTick }] = world.decided("hit").filter(({ fatal }) => fatal);
    world.stage.crashProxy(1, 60_000);
    for (const mend of mends) mend();
    world.run(1000);
    expect(owned(world, mage)).toMatchObject({ alive: false, vitals: { life: 1, sinceTick: deathTick } });

    shoot(6000);
    expect(world.stage.match.core.standings.scores).toEqual([100, 99]);
    expect(world.decided("hit")).toHaveLength(3);
    expect(world.decided("spawn").filter(({ avatar, tick }) => avatar === mage.id && tick > deathTick)).toHaveLength(1);
    expect(mage.me()).toMatchObject({ alive: true, health: 80 });
    expect(mage.me().x).toBeGreaterThan(56);
  });

  test("an avatar that has come back since its last death is not killed again", () => {
    const { world, mage, shoot } = duel("replicated");
    for (const thenMs of [900, 900, 6000]) shoot(thenMs);
    world.stage.crashProxy(1, 60_000);
    world.run(1000);
    expect(owned(world, mage)).toMatchObject({ alive: true, vitals: { life: 2, state: [80, 0] } });
  });

  test("the heir does not repeat a hit whose attack reaches it late", () => {
    const { world, archer, mage, proxies } = duel("replicated");
    world.setMode("server");
    world.run(500);
    // The heirs are proxies 0 and 2, and take the avatars in turn.
    const second = world.join(1, { team: 1, className: "mage" });
    second.go(48, 20);
    const victim = [mage, second].find(({ id }) => id % 2 === 1);
    const mend = world.cut(proxies[0], proxies[2]);
    archer.do("attack", victim.me().x, victim.me().y);
    world.run(700);
    victim.actor.gone = true;
    world.stage.crashProxy(1, 60_000);
    world.run(400);
    mend();
    world.run(5000);
    expect(owned(world, victim)).toMatchObject({ owner: 2, vitals: { state: [80 - 28, 0] } });
  });
});

describe.each(["regional", "replicated"])("in a %s world, an attack that an outage holds up", (topology) => {
  const healthAfter = (outageMs) => {
    const { world, mage, shoot, proxies } = duel(topology, 2);
    world.setMode("server");
    world.run(500);
    const mend = world.cut(proxies[0], topology === "regional" ? world.stage.rooms.servers[0] : proxies[1]);
    shoot(outageMs);
    mend();
    world.run(10_000);
    return battle.stateOf(owned(world, mage).vitals).health;
  };

  test("for half a second still lands", () => expect(healthAfter(500)).toBe(80 - 28));
  test("for longer than any flight never lands", () => expect(healthAfter(2500)).toBe(80));
});

test("a hit that cannot reach its victim's server lapses with its attack", () => {
  const world = table(BATTLE, { servers: 2 });
  const archer = world.join(0, { team: 0, className: "archer" });
  const mage = world.join(1, { team: 1, className: "mage" });
  archer.go(44, 16);
  mage.go(52, 16);
  archer.do("attack", 52, 16);
  world.run(400);
  const mend = world.cut(...world.stage.rooms.servers);
  world.run(5000);
  mend();
  world.run(10_000);
  expect(world.decided("attack")).toHaveLength(1);
  expect(battle.stateOf(owned(world, mage).vitals).health).toBe(80);
});
