/** Games that the engine has never heard of. */
import { defineGame, int } from "@nearfield/game";
import { createGame, installGame } from "@nearfield/games";
import { describe, expect, test } from "vitest";
import { describeViolation } from "../../src/index.ts";
import { finish, shipped } from "../shipped.ts";
import { BATTLE, field, table } from "./table.ts";

installGame((await import("../../../../examples/tag.ts")).default);

installGame(
  defineGame({
    name: "deathmatch",
    state: { health: int, medkits: int },
    rules: () => ({
      spawn: () => ({ health: 2, medkits: 0 }),
      classes: {
        gunner: {
          weapon: {
            name: "gun",
            cooldownMs: 400,
            rangeTiles: 10,
            speedTilesPerS: 30,
            hitRadiusTiles: 0.5,
            hit: (state) => ({ state: { ...state, health: state.health - 1 }, damage: 1, fatal: state.health <= 1 }),
          },
        },
      },
      items: {
        medkit: {
          places: (map) => map.potions,
          reachTiles: 0.8,
          returnMs: 5000,
          award: (state) => ({ ...state, medkits: state.medkits + 1 }),
        },
      },
      abilities: {
        patch: { mayUse: ({ medkits }) => medkits > 0, apply: ({ medkits }) => ({ health: 2, medkits: medkits - 1 }) },
      },
      spawning: { places: (map) => map.bases, byTeam: true, radiusTiles: 2, respawnMs: 1000 },
      killPoints: 3,
      teamScoring: { perKill: 1 },
    }),
  }),
);

describe.each(["server", "client", "hybrid"])("in %s mode", (mode) => {
  test("a deathmatch has its own item, ability, weapon and score", () => {
    const world = table(BATTLE, { rules: "deathmatch", mode, startScore: 0 });
    const [a, b] = [0, 1].map((team) => world.join(team, { team, className: "gunner" }));
    b.go(36.5, 26.5);
    b.go(50.5, 12.5);
    a.go(45.5, 12.5);
    const shoot = () => {
      a.do("attack", 50.5, 12.5);
      world.run(900);
      return a.sees(b).health;
    };
    expect([shoot(), b.scene().self.medkits]).toEqual([1, 1]);
    b.do("patch");
    world.run(600);
    expect([b.me().health, shoot(), shoot(), a.sees(b).alive]).toEqual([2, 1, 0, false]);
    world.run(1500);
    expect([a.client.standings.scores, a.scene().self.score, b.me().alive]).toEqual([[1, 0], 3, true]);
  });

  test("a tag passes from one player to another across a server border, and a runner cannot tag", () => {
    const world = table(
      field([
        ["S", 40, 16],
        ["S", 56, 16],
        ["$", 2, 2],
      ]),
      { rules: "tag", mode },
    );
    const [a, b] = [0, 1].map((proxy) => world.join(proxy, { className: "runner" }));
    a.go(46.9, 16.5);
    b.go(49.5, 16.5);
    b.go(48.4, 16.5);
    const tag = (from, to) => {
      from.do("attack", to.me().x, to.me().y);
      world.run(1000);
      return [a.me().it, b.me().it, a.sees(b).it, b.sees(a).it];
    };
    expect(world.truth(a).owner).not.toBe(world.truth(b).owner);
    expect(tag(b, a)).toEqual([true, false, false, true]);
    expect(tag(a, b)).toEqual([false, true, true, false]);
    expect([a.scene().self.score, b.scene().self.score]).toEqual([5, 0]);
  });
});

test.each([{}, { topology: "replicated", proxyCrashesPerMinute: 0 }])(
  "tag breaks no invariant while rooms and proxies fail, with %o",
  (overrides) => {
    const faults = overrides.topology ? { roomCrashesPerMinute: 0, storeOutagesPerMinute: 0 } : {};
    const { metrics, violations } = finish(
      shipped("failover", { rules: "tag", players: 20, seconds: 20, ...faults, ...overrides }),
    );
    expect(violations.map(describeViolation)).toEqual([]);
    expect([metrics.hitsShown, metrics.pickups]).toSatisfy((counts) => counts.every((count) => count > 3));
  },
);

test("a host retunes a class, and every party plays by it", () => {
  const world = table(BATTLE, { tuning: { warrior: { damage: 60 }, mage: { health: 500 } } });
  const [a, b] = ["warrior", "mage"].map((className, team) => world.join(team, { team, className }));
  a.go(44, 12.5);
  b.go(45.75, 12.5);
  a.do("attack", 45.75, 12.5);
  world.run(60);
  expect(b.me().health).toBe(440);
  world.run(2000);
  expect([b.me().health, b.events("revoked")]).toEqual([440, []]);
});

test("a game, a cell or a class that is not there is refused by name", () => {
  const build = (settings) => () => createGame({ mapName: "field", mapText: BATTLE, settings });
  expect(build({ rules: "chess" })).toThrow(/"chess" is not installed here. There are: battle, treasure, tag/);
  expect(build({ authority: { gun: "edge" } })).toThrow(/authority: .*"gun"/);
  expect(build({ rules: "deathmatch", authority: { gun: "server" } })).not.toThrow();
  expect(() => table(BATTLE).join(0, { className: "gunner" })).toThrow(/battle has no "gunner"/);
});

test("a scenario may name the cell of an installed game's weapon, and no other", () => {
  const { stage } = shipped("world", { rules: "deathmatch", map: "duel", "authority.gun": "server" });
  expect(stage.match.core.authority.authority).toMatchObject({ gun: "server", pickup: "edge" });
  expect(() => shipped("world", { "authority.gum": "server" })).toThrow(/authority\.gum/);
  expect(() => shipped("world", { "authority.gun": "me" })).toThrow(/authority\.gun/);
});
