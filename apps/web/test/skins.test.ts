import type { SceneAvatar } from "@nearfield/client-core";
import { createGame } from "@nearfield/games";
import { expect, test } from "vitest";
import { STANDING } from "../src/art/walker.ts";
import { backdropOf } from "../src/play/backdrop.ts";
import { basesOf, flagsOf } from "../src/skins/landmarks.ts";
import { plainSkin } from "../src/skins/plain/plain-skin.ts";
import { skinOf } from "../src/skins/skin-of.ts";

const mapText = `format: 1\nmap\n${`${".".repeat(64)}\n`.repeat(40)}`;
const gameOf = (settings: object) => createGame({ mapName: "field", mapText, settings });

test("a kind of item that the battle has no art for gets a plain look of its own", () => {
  const game = gameOf({});
  const { items } = game.rules;
  const skin = skinOf({
    ...game,
    rules: { ...game.rules, items: { ...items, medkit: items.potion, mine: items.potion } },
  });
  const keys = ["potion", "medkit", "mine"].map((kind) => skin.item(kind).key);
  expect(keys).toEqual(["potion", expect.stringMatching(/^token.*M$/), expect.stringMatching(/^token.*M$/)]);
  expect(new Set(keys).size).toBe(3);
});

test("the battle's panels and scenery follow a host's numbers", () => {
  const game = gameOf({ tuning: { warrior: { health: 50 }, mage: { health: 200 } } });
  const skin = skinOf(game);
  const warrior = backdropOf(game)(0).avatars.find(({ className }) => className === "warrior");
  expect(skin.gauge(warrior)?.text).toBe("50 / 50");
  expect(skin.appearance({ ...warrior, health: 10 }).bar).toBe(0.2);
  expect(skin.card("warrior").stats[0]).toEqual(["Health", 0.25]);
});

test("only a game whose rules have them shows bases and flags", () => {
  const [battle, treasure] = ["battle", "treasure"].map((rules) => gameOf({ rules }));
  expect([basesOf(battle).length, flagsOf(battle).length]).toEqual([2, battle.map.flags.length]);
  expect([basesOf(treasure), flagsOf(treasure)]).toEqual([[], []]);
});

test.each([
  [0.5, 0.5],
  [7, 1],
  [-1, 0],
  [Number.NaN, 0],
  [undefined, undefined],
])("a view's bar of %d is drawn as %d, with its colour", (bar, shown) => {
  const skin = plainSkin(gameOf({}), { avatar: () => ({ color: "tomato", bar }) });
  const avatar = { className: "mage", team: 0 } as SceneAvatar;
  const { color, ...rest } = skin.appearance(avatar);
  expect([rest.bar, skin.gauge(avatar)?.value]).toEqual([shown, shown]);
  expect(skin.figure({ ...avatar, color }, STANDING).key).toContain("tomato");
});
