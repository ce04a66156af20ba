import { expect, test } from "vitest";
import { BATTLE, table } from "./table.ts";

test("teams balance, unless a player picks one or comes with a friend", () => {
  const world = table(BATTLE);
  const players = [
    world.join(0, { party: "ours" }),
    world.join(1, { party: "ours", team: 1 }),
    world.join(0),
    world.join(0, { team: 0 }),
    world.join(1),
  ];
  expect(players.map((player) => player.me().team)).toEqual([0, 0, 1, 0, 1]);
  expect([players[1], players[3]].map((other) => players[0].sees(other).friend)).toEqual([true, false]);
});

test("chat and marks reach the team only, at a limited rate", () => {
  const world = table(BATTLE);
  const [a, enemy, mate] = [world.join(0, { name: "東京" }), world.join(0), world.join(1)];
  a.do("mark", 10, 12);
  for (let line = 0; line < 6; line++) a.do("say", `<b>${line}\n`);
  world.run(500);
  expect(mate.events("chat").map(({ from, text }) => from.name + text)).toEqual(["東京<b>0", "東京<b>1", "東京<b>2"]);
  expect(mate.events("mark")).toMatchObject([{ x: 10, y: 12 }]);
  expect([enemy.events("chat"), enemy.events("mark")]).toEqual([[], []]);
  expect(a.events("throttled")).toHaveLength(3);
});

test("in a full world a bot makes room for a person, and then a person is refused", () => {
  const world = table(BATTLE, { maxPlayers: 2 });
  const players = [world.join(0, { bot: true }), world.join(0), world.join(1), world.join(1)];
  expect(players.map((player) => player.events("refused")[0]?.reason)).toEqual([
    "removed",
    undefined,
    undefined,
    "full",
  ]);
  expect(world.truth(players[0])).toBeUndefined();
});

test.each([0, 1])("the same key on proxy %i takes the avatar over where it stands", (proxy) => {
  const world = table(BATTLE);
  const key = "one-and-the-same-key";
  const first = world.join(0, { key });
  first.go(55.5, 10.5);
  const second = world.join(proxy, { key });
  expect(first.events("refused")).toMatchObject([{ reason: "replaced" }]);
  expect(second.me()).toMatchObject({ id: first.id, x: 55.5, y: 10.5 });
  second.go(40.5, 10.5);
  expect(world.truth(first)).toMatchObject({ x: 40.5, y: 10.5, home: proxy });
});

test("an avatar goes at once when its player leaves, and after half a minute when its player vanishes", () => {
  const world = table(BATTLE);
  const [viewer, leaver, vanisher] = [0, 1, 1].map((proxy) => world.join(proxy, { team: 0 }));
  world.stage.leave(leaver.actor);
  world.cut(vanisher.actor.host);
  world.run(1000);
  expect([leaver, vanisher].map((player) => viewer.sees(player) !== undefined)).toEqual([false, true]);
  world.run(45_000);
  expect(viewer.scene().avatars).toHaveLength(1);
  expect([world.stage.proxies[1].core.avatars.size, world.stage.proxies[1].core.regions.size]).toEqual([0, 0]);
});

test("a spectator sees what it looks at, has no avatar and is not counted", () => {
  const world = table(BATTLE);
  const player = world.join(0);
  const spectator = world.join(1, { spectator: true, name: "" });
  expect(spectator.sees(player)).toBeDefined();
  spectator.do("watch", 90, 16);
  spectator.do("ask", "board");
  world.run(1000);
  expect(spectator.scene()).toMatchObject({ self: undefined, avatars: [] });
  expect(spectator.events("board")[0].board.rows).toMatchObject([{ id: player.id }]);
  expect(spectator.client.standings.people).toBe(1);
});

test("a name with nothing visible in it is refused", () => {
  expect(table(BATTLE).join(0, { name: " \u200b" }).events("refused")).toMatchObject([{ reason: "name" }]);
});

test("a handoff that is repeated after its avatar has left does not bring it back", () => {
  const world = table(BATTLE);
  const player = world.join(0);
  const [old, next] = world.stage.servers;
  const { network } = world.stage;
  const { conditions } = network;
  network.conditions = (from, to) => (to === old && from === next ? { delayMs: 3000 } : conditions(from, to));
  player.go(50.5, 16.5);
  expect(world.truth(player).owner).toBe(1);
  world.stage.leave(player.actor);
  world.run(6000);
  expect(world.truth(player)).toBeUndefined();
});

test("a player who connects before its proxy has the match clock gets a view that is kept up", () => {
  const world = table(BATTLE, {}, { serverMs: [300, 60] });
  // By now the proxy's own clock is far ahead of the match's.
  Object.assign(world.stage.proxies[0], { offsetMs: 1e6 });
  world.stage.crashProxy(0, 300);
  const early = world.join(0, { team: 0 });
  const late = world.join(1, { team: 0 });
  expect(early.sees(late)).toBeDefined();
});

test("a proxy that hangs up on a server it no longer needs does not wait for that server's avatars", () => {
  const world = table(BATTLE);
  const player = world.join(0);
  const { core } = world.stage.proxies[0];
  world.cut(player.actor.host);
  while (!world.closes.includes("server: no longer needed")) world.run(500);
  world.run(4000);
  expect([world.truth(player)?.home, core.avatars.size]).toEqual([0, 0]);
});
