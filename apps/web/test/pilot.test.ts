import type { Controls, Scene, SceneAvatar } from "@nearfield/client-core";
import { battle } from "@nearfield/games/battle";
import { type Game, weaponsOf } from "@nearfield/rules";
import { expect, test } from "vitest";
import { Pilot } from "../src/play/input/pilot.ts";

function avatar(id: number, team: number, x: number, alive = true): SceneAvatar {
  const flags = { bot: false, friend: false, moving: false, shielded: false };
  return { id, team, x, y: 10, alive, name: "", className: "warrior", facing: 0, health: 100, ...flags };
}

function sceneOf(self: SceneAvatar, ...others: SceneAvatar[]): Scene {
  const timers = { cooldownLeftMs: 0, respawnLeftMs: 0, leaseLeftMs: 0 };
  return {
    focus: self,
    self: { avatar: self, potions: 0, score: 0, authority: "client", route: [], ...timers },
    avatars: [self, ...others],
    items: [],
    projectiles: [],
    clockLeftMs: 0,
  };
}

/** `orders()` gives what the controls were told since it was last called, without the times. */
function piloted(scene: Scene, rules = battle.rulesFor({})) {
  const calls: unknown[][] = [];
  const controls = new Proxy({} as Controls, {
    get:
      (_, name) =>
      (...args: unknown[]) =>
        calls.push([name, ...args.slice(0, -1)]),
  });
  const pilot = new Pilot(
    controls,
    { map: { width: 40, height: 20 }, rules, weapons: weaponsOf(rules) } as Game,
    () => {},
  );
  pilot.update(scene, 0);
  return { pilot, orders: () => calls.splice(0) };
}

test("a clicked enemy is chased, struck once in reach, and dropped when it falls", () => {
  const { pilot, orders } = piloted(sceneOf(avatar(1, 0, 5), avatar(2, 1, 12)));
  pilot.point({ x: 12.2, y: 9.6 }, 0);
  expect(orders()).toEqual([["walkTo", 12, 10]]);
  pilot.update(sceneOf(avatar(1, 0, 8), avatar(2, 1, 12)), 200);
  pilot.update(sceneOf(avatar(1, 0, 11), avatar(2, 1, 12)), 1500);
  expect(orders()).toEqual([
    ["steer", undefined],
    ["attack", 12, 10],
  ]);
  pilot.update(sceneOf(avatar(1, 0, 11), avatar(2, 1, 12, false)), 1600);
  expect(orders()).toEqual([]);
  expect(pilot.target).toBeUndefined();
});

test.each([1, 2])(
  "when the death of avatar %i is taken back the fight goes on, unless another order came",
  (victim) => {
    const standing = sceneOf(avatar(1, 0, 11), avatar(2, 1, 12));
    const targetAfter = (order: (pilot: Pilot) => void, revived = victim) => {
      const { pilot } = piloted(standing);
      pilot.point({ x: 12, y: 10 }, 0);
      pilot.update(sceneOf(avatar(1, 0, 11, victim !== 1), avatar(2, 1, 12, victim !== 2)), 100);
      order(pilot);
      pilot.update(standing, 900);
      pilot.undoDeath(revived);
      return pilot.target;
    };
    expect(targetAfter(() => {})).toBe(2);
    expect(targetAfter(() => {}, 3)).toBeUndefined();
    expect(targetAfter((pilot) => pilot.goTo({ x: 3, y: 3 }, 500))).toBeUndefined();
  },
);

test("a new match ends the chase, though the enemy is still in the scene", () => {
  const { pilot, orders } = piloted(sceneOf(avatar(1, 0, 29), avatar(2, 1, 30)));
  pilot.point({ x: 30, y: 10 }, 0);
  orders();
  pilot.update(sceneOf(avatar(1, 0, 2), avatar(2, 1, 30)), 1000);
  expect(orders()).toEqual([]);
  expect(pilot.target).toBeUndefined();
});

test("a click on a teammate walks there", () => {
  const { pilot, orders } = piloted(sceneOf(avatar(1, 0, 5), avatar(2, 0, 6)));
  pilot.point({ x: 6, y: 10 }, 0);
  expect(orders()).toEqual([["walkTo", 6, 10]]);
  expect(pilot.target).toBeUndefined();
});

test("an attack with no pointer goes for the nearest living enemy", () => {
  const { pilot, orders } = piloted(sceneOf(avatar(1, 0, 5), avatar(2, 1, 7), avatar(3, 1, 4), avatar(4, 1, 5, false)));
  pilot.holdFire("nearest", 0);
  expect(orders()).toEqual([["attack", 4, 10]]);
});

test("a key held through a death walks on after the respawn", () => {
  const { pilot, orders } = piloted(sceneOf(avatar(1, 0, 5, false)));
  pilot.steer(1, 0);
  orders();
  pilot.update(sceneOf(avatar(1, 0, 2)), 4000);
  expect(orders()).toEqual([["steer", 1]]);
});

test("a spectator's view stays on the map", () => {
  const { pilot, orders } = piloted({ ...sceneOf(avatar(1, 0, 5)), self: undefined });
  pilot.point({ x: 99, y: -4 }, 0);
  expect(orders()).toEqual([["watch", 39.5, 0.5]]);
});

test("without teams anyone else is an enemy, for as long as the avatar may use its weapon", () => {
  const alone = { ...battle.rulesFor({}), teamScoring: undefined };
  const { pilot } = piloted(sceneOf(avatar(1, 0, 5), avatar(2, 0, 12)), alone);
  const targetAt = (x: number): number | undefined => {
    pilot.point({ x, y: 9.6 }, 0);
    return pilot.target;
  };
  expect([targetAt(5), targetAt(12)]).toEqual([undefined, 2]);
  pilot.armed = false;
  expect(targetAt(12)).toBeUndefined();
});
