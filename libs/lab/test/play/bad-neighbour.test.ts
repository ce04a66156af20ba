/** One player on a bad link, beside two others at its proxy. Delays are one way. */
import { expect, test } from "vitest";
import { BATTLE, field, table } from "./table.ts";

const BAD_LINK = { delayMs: 40, jitterMs: 30, loss: 0.05 };
const GOOD_ROUND_TRIP_MS = 10;
/** What a message may wait to share a packet. */
const SLACK_MS = 10;
const HUNT = field([
  ["S", 10, 16],
  ["S", 34, 16],
  ["$", 22, 16],
]);

test("it slows its own blows, and not those that two others trade beside it", () => {
  const world = table(BATTLE, {}, { serverMs: [120] });
  const [a, b, slow] = [0, 1, 0].map((team) => world.join(0, { className: "warrior", team }));
  a.go(40.5, 16.5);
  slow.go(42.25, 14.75);
  b.go(42.25, 16.5);
  world.setLastMile(slow, BAD_LINK);
  world.run(3000);
  const hitDelayMs = (attacker, victim) => {
    const atMs = world.stage.network.nowMs;
    const before = [attacker, victim].map((player) => player.events("hit").length);
    attacker.do("attack", victim.me().x, victim.me().y);
    world.run(1013);
    return Math.max(...[attacker, victim].map((player, side) => player.events("hit")[before[side]].atMs - atMs));
  };

  expect(hitDelayMs(slow, b)).toBeGreaterThan(2 * BAD_LINK.delayMs);
  // The last of these kills.
  for (const attacker of [a, b, a, b, a, b, a])
    expect(hitDelayMs(attacker, attacker === a ? b : a)).toBeLessThan(GOOD_ROUND_TRIP_MS + SLACK_MS);
  expect([b.me().alive, a.events("revoked"), b.events("revoked")]).toEqual([false, [], []]);
});

test.each([2, 3, 6])("standing %i tiles from an item, it does not slow the answer to two who race for it", (tiles) => {
  const world = table(HUNT, { rules: "treasure" }, { serverMs: [120] });
  const [a, b, slow] = [world.join(0), world.join(0), world.join(0)];
  world.setLastMile(slow, BAD_LINK);
  slow.go(slow.me().x, 16.5 - tiles);
  slow.go(22.5, 16.5 - tiles);
  a.do("walkTo", 20.5, 16.5);
  b.go(24.5, 16.5);
  world.run(1000);
  a.do("steer", 0);
  b.do("steer", Math.PI);
  world.run(1500);

  const answers = [a, b].map((player) => player.events("pickup"));
  expect(answers.map((events) => events.at(-1).outcome).toSorted()).toEqual(["confirmed", "lost"]);
  for (const events of answers) expect(events.at(-1).atMs - events[0].atMs).toBeLessThan(GOOD_ROUND_TRIP_MS + SLACK_MS);
});
