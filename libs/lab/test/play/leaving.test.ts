import { USUAL_TUNING } from "@nearfield/games/battle";
import { MODES } from "@nearfield/rules";
import { describe, expect, test } from "vitest";
import { BATTLE, field, table } from "./table.ts";

const key = "the-key-of-the-leaver";

function duel(settings, className = "archer") {
  const world = table(BATTLE, settings);
  const archer = world.join(0, { className: "archer", team: 0 });
  const leaver = world.join(1, { className, team: 1, key });
  archer.go(43.5, 16.5);
  leaver.go(52.5, 16.5);
  const shoot = (forMs) => {
    archer.do("attack", 52.5, 16.5);
    world.run(forMs);
  };
  /** Returns the new avatar once it is alive, and how long that took. */
  const comeBack = (className, proxy = 1) => {
    const sinceMs = world.stage.network.nowMs;
    const { host } = world.stage.join(proxy, { behaviour: () => () => 1e9, join: { key, className, team: 1 } });
    const me = () => host.core.client.scene(host.nowMs)?.self?.avatar;
    while (!me()?.alive && world.stage.network.nowMs < sinceMs + 20_000) world.run(20);
    world.run(100);
    return { ...me(), afterMs: world.stage.network.nowMs - sinceMs };
  };
  return { world, archer, leaver, shoot, comeBack };
}

describe.each([...MODES.map((mode) => ({ mode })), { topology: "replicated" }])("with %o", (settings) => {
  test.each([0, 30, 400])("leaving %i ms after a fatal arrow was shot is still a death", (flownMs) => {
    const { world, archer, leaver, shoot, comeBack } = duel(settings);
    for (let arrow = 0; arrow < 3; arrow++) shoot(1600);
    shoot(flownMs);
    world.stage.leave(leaver.actor);
    const back = comeBack("warrior");
    expect([archer.client.standings.scores, archer.scene().self.score]).toEqual([[100, 99], 10]);
    expect(back.health).toBe(170);
    expect(back.afterMs).toBeGreaterThan(USUAL_TUNING.respawnMs);
    expect(back.afterMs).toBeLessThan(USUAL_TUNING.respawnMs + 1500);
    expect(world.truth(leaver)).toBeUndefined();
  });

  test("wounds go with a player into another class, and the way home takes as long as a respawn", () => {
    const { world, archer, leaver, shoot, comeBack } = duel(settings);
    shoot(1600);
    world.stage.leave(leaver.actor);
    const back = comeBack("mage");
    expect(back.health).toBe(Math.floor(0.72 * 80));
    expect(back.afterMs).toBeGreaterThan(USUAL_TUNING.respawnMs);
    expect(archer.client.standings.scores).toEqual([100, 100]);
  });
});

test("an avatar that is left in a fight stays for as long as it is being hit", () => {
  const { world, archer, leaver, shoot } = duel({});
  world.stage.leave(leaver.actor);
  for (let arrow = 0; arrow < 4; arrow++) shoot(2000);
  expect([archer.client.standings.scores, archer.sees(leaver)]).toEqual([[100, 99], undefined]);
});

test("leaving a second time, while the first avatar is still being beaten, heals nothing", () => {
  const { world, leaver, shoot, comeBack } = duel({}, "warrior");
  shoot(1000);
  world.stage.leave(leaver.actor);
  const waiting = world.stage.join(1, { behaviour: () => () => 1e9, join: { key, className: "warrior", team: 1 } });
  for (let arrow = 0; arrow < 4; arrow++) shoot(2100);
  world.stage.leave(waiting);
  expect(comeBack("warrior").health).toBe(170 - 5 * 28);
});

test("an arrow still kills one who leaves just after its dead archer has", () => {
  const { world, archer, leaver, shoot } = duel({ mode: "server" });
  for (let arrow = 0; arrow < 4; arrow++) {
    leaver.do("attack", 43.5, 16.5);
    if (arrow < 3) shoot(1600);
  }
  world.run(520);
  shoot(260);
  world.stage.leave(archer.actor);
  world.run(120);
  world.stage.leave(leaver.actor);
  world.run(2000);
  expect(world.decided("hit").filter(({ fatal }) => fatal)).toMatchObject([
    { victim: archer.id },
    { victim: leaver.id },
  ]);
});

test("wounds outlast the replica that held a lingering avatar", () => {
  const { world, leaver, shoot, comeBack } = duel({ topology: "replicated" });
  shoot(1600);
  world.stage.leave(leaver.actor);
  world.run(500);
  world.stage.crashProxy(1, 60_000);
  expect(comeBack("archer", 0).health).toBe(72);
});

test("an unhurt player at a quiet base changes class at once", () => {
  const world = table(BATTLE);
  world.stage.leave(world.join(0, { key, className: "mage" }).actor);
  expect(world.join(0, { key, className: "warrior" }).me()).toMatchObject({ alive: true, health: 170 });
});

test.each([100, 2000])("the winner of a hunt who leaves %i ms after the whistle has still won", (afterMs) => {
  const marks = [
    ["1", 10, 16],
    ["$", 20, 16],
    ["$", 24, 16],
    ["$", 20, 22],
  ];
  const world = table(field(marks), { rules: "treasure", matchSeconds: 25 });
  const [winner, loser] = [world.join(0), world.join(1)];
  winner.go(20.5, 16.5);
  winner.go(24.5, 16.5);
  loser.go(20.5, 22.5);
  world.run(winner.scene().clockLeftMs + afterMs);
  world.stage.leave(winner.actor);
  world.join(0);
  loser.do("ask", "board");
  world.run(500);
  const { rows, final } = loser.events("board")[0].board;
  expect(rows.map(({ id, score }) => [id, score])).toEqual([
    [winner.id, 20],
    [loser.id, 10],
  ]);
  expect(final).toBe(true);
  world.run(12_000);
  loser.do("ask", "board");
  world.run(500);
  expect(loser.events("board")[1].board).toMatchObject({
    final: false,
    rows: [{ id: loser.id, score: 0 }, { score: 0 }],
  });
});

test("a proxy that has not been told to let a player go does not stop its avatar, once that plays on at another", () => {
  const world = table(BATTLE);
  const [mover, viewer] = [world.join(0, { team: 0 }), world.join(0, { team: 0 })];
  const [old, next] = world.stage.proxies;
  old.core.clients.refuse = () => {};
  mover.actor.proxy = 1;
  world.cut(mover.actor.host, old);
  mover.actor.host.act((bot) => bot.client.connection.close("moved"));
  world.stage.network.dial(mover.actor.host, next, () => true);
  world.run(700);
  mover.do("steer", 0);
  let worstTiles = 0;
  for (let ms = 0; ms < 2500; ms += 50) {
    world.run(50);
    worstTiles = Math.max(worstTiles, Math.abs(viewer.sees(mover).x - mover.me().x));
  }
  expect(mover.me().moving).toBe(true);
  expect(worstTiles).toBeLessThan(0.7);
});
