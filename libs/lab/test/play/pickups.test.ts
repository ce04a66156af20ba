import { expect, test } from "vitest";
import { field, table } from "./table.ts";

/** The treasure lies on the server border, twelve tiles from each start. */
const HUNT = field([
  ["S", 36, 16],
  ["S", 60, 16],
  ["$", 48, 16],
]);

const outcomes = (player) => player.events("pickup").map(({ outcome }) => outcome);

function race(mode, farLeadMs) {
  const world = table(HUNT, { rules: "treasure", mode }, { serverMs: [10, 150], peerMs: 150 });
  const [near, far] = [world.join(0), world.join(1)];
  far.do("steer", Math.PI);
  world.run(farLeadMs);
  near.do("steer", 0);
  world.run(6000);
  return { near, far, scores: [near, far].map((player) => player.scene().self.score) };
}

test.each(["hybrid", "server"])(
  "in %s, the player who was a tick earlier wins although its packet came later",
  (mode) => {
    const { near, far, scores } = race(mode, 40);
    expect(outcomes(far)).toEqual(["pending", "confirmed"]);
    expect(outcomes(near)).toEqual(["pending", "lost"]);
    expect(scores).toEqual([0, 10]);
  },
);

test("where each client decides, both have it", () => {
  const { near, far, scores } = race("client", 40);
  expect([outcomes(near), outcomes(far)]).toEqual([["confirmed"], ["confirmed"]]);
  expect(scores).toEqual([10, 10]);
});

function alone(mode) {
  const world = table(HUNT, { rules: "treasure", mode });
  const a = world.join(0);
  a.go(45.5, 16.5);
  return { world, a };
}

test("a leased pickup is the player's at once; in server mode it takes a round trip", () => {
  const leased = alone("hybrid");
  expect(leased.a.scene().items[0].leased).toBe(true);
  leased.a.go(48.5, 16.5);
  expect(outcomes(leased.a)).toEqual(["confirmed"]);
  expect(leased.a.scene()).toMatchObject({ items: [], self: { score: 10 } });

  const { a } = alone("server");
  a.go(48.5, 16.5);
  const [asked, answered] = a.events("pickup");
  expect(answered.atMs - asked.atMs).toBeGreaterThan(130);
});

test.each([
  [2000, ["confirmed"], 10],
  [4500, ["confirmed"], 10],
  [20_000, ["confirmed", "revoked"], 0],
])("a leased pickup made in an outage of %i ms ends as %j", (outageMs, expected, score) => {
  const { world, a } = alone("hybrid");
  const mend = world.cut(a.actor.host);
  a.do("walkTo", 48.5, 16.5);
  world.run(outageMs);
  a.do("steer", undefined);
  mend();
  world.run(4000);
  expect(outcomes(a)).toEqual(expected);
  expect(a.scene().self.score).toBe(score);
});

test("an item whose holder has gone silent stays reserved for five seconds past the lease, and then goes to a rival", () => {
  const { world, a } = alone("hybrid");
  const b = world.join(1);
  world.cut(a.actor.host);
  b.do("walkTo", 48.5, 16.5);
  world.run(12_000);
  const [asked, answered] = b.events("pickup");
  expect(answered.outcome).toBe("confirmed");
  expect(answered.atMs - asked.atMs).toBeGreaterThan(3500);
  expect(answered.atMs - asked.atMs).toBeLessThan(5500);
});

test("a claim that waits out a reservation is answered truly through the player's next proxy", () => {
  const { world, a } = alone("hybrid");
  const b = world.join(1);
  world.cut(a.actor.host);
  b.do("walkTo", 40.5, 16.5);
  while (outcomes(b).length === 0) world.run(100);
  world.run(1500);
  world.stage.crashProxy(1, 60_000);
  world.run(8000);
  expect([outcomes(b), b.scene().self.score]).toEqual([["pending", "confirmed"], 10]);
});

test("a lease that is not used is given back, so a rival does not wait", () => {
  const { world, a } = alone("hybrid");
  const b = world.join(1);
  b.go(48.5, 16.5);
  expect(outcomes(b).at(-1)).toBe("confirmed");
  expect(b.scene().self.score).toBe(10);
  expect(outcomes(a)).toEqual([]);
  world.run(30_000);
  expect(b.scene().self.score).toBe(20);
});
