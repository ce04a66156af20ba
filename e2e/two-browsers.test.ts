import { fetchListing } from "@nearfield/control";
import { createGame } from "@nearfield/games";
import { ownerAt } from "@nearfield/rules";
import { expect, test } from "vitest";
import { avatarOn, click, pointAt, sceneOf } from "./browser.ts";
import { EAST, meet, TREASURE, WEST } from "./meeting.ts";

function standingAt({ x, y }: { x: number; y: number }) {
  return { x: expect.closeTo(x, 0), y: expect.closeTo(y, 0), moving: false };
}

test.each(["hybrid", "server"])("in %s mode they swap servers, race for a treasure, and one gets it", async (mode) => {
  const { world, ada, bob } = await meet("--mode", mode);
  const game = createGame((await fetchListing(world.url)).spec);
  expect([ownerAt(game, WEST.x, WEST.y), ownerAt(game, EAST.x, EAST.y)]).toEqual([0, 1]);
  await expect.poll(() => avatarOn(bob, "Ada")).toMatchObject(standingAt(WEST));
  await expect.poll(() => avatarOn(ada, "Bob")).toMatchObject(standingAt(EAST));

  // One after the other, to places equally far from the treasure and on either side of the border.
  const starts = { ada: { x: EAST.x, y: WEST.y }, bob: { x: WEST.x, y: WEST.y } };
  await click(ada, starts.ada);
  await expect.poll(() => avatarOn(bob, "Ada")).toMatchObject(standingAt(starts.ada));
  await click(bob, starts.bob);
  await expect.poll(() => avatarOn(ada, "Bob")).toMatchObject(standingAt(starts.bob));

  const pages = [ada, bob];
  const scenes = () => Promise.all(pages.map(sceneOf));
  const scores = async () => (await scenes()).map((scene) => scene.self?.score).sort();
  for (const scene of await scenes()) expect(scene.items).toMatchObject([{ kind: "treasure", ...TREASURE }]);
  await Promise.all(pages.map((page) => pointAt(page, TREASURE)));
  await Promise.all(pages.map((page) => page.mouse.down()));
  await Promise.all(pages.map((page) => page.mouse.up()));
  await expect.poll(scores).toEqual([0, 10]);

  // Long enough for the loser's claim to be settled too.
  await ada.waitForTimeout(1500);
  expect(await scores()).toEqual([0, 10]);
  for (const { self, items } of await scenes()) {
    expect(items).toEqual([]);
    expect(Math.hypot(self.avatar.x - TREASURE.x, self.avatar.y - TREASURE.y)).toBeLessThan(2);
  }
  expect(world.log().filter((line) => line.level >= 40)).toEqual([]);
});
