/** Contests for an item, decided by the rivals' proxies. Delays are one way. */
import { expect, test } from "vitest";
import { tamper } from "../tamper.ts";
import { field, table } from "./table.ts";

const HUNT = field([
  ["S", 10, 16],
  ["S", 34, 16],
  ["$", 22, 16],
]);

const outcomes = (player) => player.events("pickup").map(({ outcome }) => outcome);
const waitedMs = (player) => player.events("pickup").at(-1).atMs - player.events("pickup")[0].atMs;

/** Two stand two tiles from the treasure, on either side. */
function rivals(proxies, { mode = "hybrid", authority = {}, ...options } = {}) {
  const world = table(HUNT, { rules: "treasure", mode, authority }, { serverMs: [120, 120], peerMs: 40, ...options });
  const [a, b] = proxies.map((proxy) => world.join(proxy));
  a.do("walkTo", 20.5, 16.5);
  b.go(24.5, 16.5);
  world.run(1000);
  const race = (leadMs, thenMs = 1500) => {
    a.do("steer", 0);
    world.run(leadMs);
    b.do("steer", Math.PI);
    world.run(thenMs);
  };
  const scores = () => [a, b].map(({ id }) => world.stage.match.core.players.get(id).score);
  return { world, a, b, race, scores };
}

test.each([0, 40, 80])("two at one proxy know within 60 ms who has it, with a lead of %i ms", (leadMs) => {
  const { a, b, race, scores } = rivals([0, 0]);
  race(leadMs);
  const [winner, loser] = scores()[0] > 0 ? [a, b] : [b, a];
  if (leadMs > 0) expect(winner).toBe(a);
  expect([outcomes(winner).at(-1), outcomes(loser), scores().toSorted()]).toEqual([
    "confirmed",
    ["pending", "lost"],
    [0, 10],
  ]);
  expect(Math.max(waitedMs(a), waitedMs(b))).toBeLessThan(60);
});

test("between two proxies a lead of one tick is decided at the edge, and a dead heat by the server", () => {
  const waitsMs = (leadMs, options) => {
    const { a, b, race, scores } = rivals([0, 1], options);
    race(leadMs);
    expect(scores().toSorted()).toEqual([0, 10]);
    return [a, b].map(waitedMs);
  };
  expect(Math.max(...waitsMs(40))).toBeLessThan(60);
  expect(Math.min(...waitsMs(0))).toBeGreaterThan(240);
  expect(Math.min(...waitsMs(40, { authority: { pickup: "lease" } }))).toBeGreaterThan(240);
});

test("without the link between their proxies, the server decides as soon as it has both claims", () => {
  const { world, a, b, race, scores } = rivals([0, 1]);
  world.cut(...world.stage.proxies);
  world.run(1500);
  race(40);
  expect([outcomes(a), outcomes(b), scores()]).toEqual([
    ["pending", "confirmed"],
    ["pending", "lost"],
    [10, 0],
  ]);
  expect(waitedMs(a)).toSatisfy((ms) => ms > 240 && ms < 400);
});

test("a claim that is late past its own proxy's seal loses to the one that was confirmed meanwhile", () => {
  const { world, a, b, race, scores } = rivals([0, 1]);
  const mend = world.cut(a.actor.host);
  race(80, 500);
  expect(outcomes(b).at(-1)).toBe("confirmed");
  mend();
  world.run(1500);
  expect([outcomes(a), outcomes(b).at(-1), scores()]).toEqual([["pending", "lost"], "confirmed", [0, 10]]);
});

test.each([-100, 0, 100])("a pickup that a proxy confirmed stands if its server dies %i ms after it", (afterMs) => {
  // The winner is the further from the server, so the successor hears the loser first.
  const { world, a, b, race, scores } = rivals([0, 1], { durable: true, serverMs: [150, 10] });
  race(40, 260 + afterMs);
  world.stage.rooms.crash(world.stage.servers[0], 2000);
  world.run(600);
  expect(outcomes(a).at(-1)).toBe("confirmed");
  for (const player of [a, b]) player.do("steer", undefined);
  world.run(9000);
  expect([outcomes(a).at(-1), outcomes(b), scores()]).toEqual(["confirmed", ["pending", "lost"], [10, 0]]);
});

test("a pickup that a proxy confirmed stands if that proxy dies before the server has heard of it", () => {
  const { world, a, race, scores } = rivals([0, 1]);
  tamper(world.stage.proxies[0].core.context.uplinks, "claim", () => {});
  race(40, 400);
  expect(outcomes(a)).toEqual(["pending", "confirmed"]);
  a.do("steer", undefined);
  world.stage.crashProxy(0, 60_000);
  world.run(9000);
  expect([outcomes(a), scores()]).toEqual([
    ["pending", "confirmed"],
    [10, 0],
  ]);
});

test("a proxy lends the item to the one whom the seals leave well ahead", () => {
  const { world, a, b, scores } = rivals([0, 0]);
  a.go(21.5, 16.5);
  b.go(24.5, 16.5);
  a.do("steer", 0);
  world.run(1500);
  expect([outcomes(a), scores()]).toEqual([["confirmed"], [10, 0]]);
});

test("a proxy that withholds its seals holds up one contest, and then has a part in none", () => {
  const { world, a, race, scores } = rivals([0, 1]);
  const { contests } = world.stage.proxies[1].core.context;
  tamper(contests, "seal", () => {});
  a.go(16.5, 16.5);
  world.run(8000);
  a.go(20.5, 16.5);
  race(200);
  expect([outcomes(a).at(-1), scores(), world.stage.match.core.blames]).toEqual(["confirmed", [10, 0], []]);
  expect(waitedMs(a)).toSatisfy((ms) => ms > 240 && ms < 500);
});

test("a policy that picks its own winners gets every contest", () => {
  const policy = { leaseTicks: () => 0, winner: (entries) => entries.at(-1) };
  const { a, race } = rivals([0, 0], { policy });
  race(40);
  expect(waitedMs(a)).toBeGreaterThan(240);
});

test.each(["leaves", "changes proxy"])("an item that was lent to a player who %s is soon free for the next", (how) => {
  const world = table(
    field([
      ["S", 10, 16],
      ["S", 34, 16],
      ["$", 22, 16],
    ]),
    { rules: "treasure" },
    { serverMs: [60, 60, 60] },
  );
  const [a, b] = [world.join(0), world.join(1)];
  a.do("walkTo", 20.5, 16.5);
  b.go(25.5, 16.5);
  world.run(1000);
  if (how === "leaves") world.stage.leave(a.actor);
  else {
    a.actor.host.act((bot) => bot.client.connection.close("moved"));
    world.stage.network.dial(a.actor.host, world.stage.proxies[2], () => true);
  }
  b.do("walkTo", 22.5, 16.5);
  world.run(8000);
  const events = b.events("pickup");
  expect(events.at(-1).outcome).toBe("confirmed");
  expect(events.at(-1).atMs - events[0].atMs).toBeLessThan(1500);
});

test("a win that the player hears of only after its lease has ended waits for the server", () => {
  const world = table(
    field([
      ["S", 10, 16],
      ["S", 34, 16],
      ["$", 22, 16],
    ]),
    { rules: "treasure", servers: 1 },
  );
  const [a, b] = [world.join(0), world.join(0)];
  a.do("walkTo", 20.5, 16.5);
  b.go(24.5, 16.5);
  world.run(1000);
  const held = [];
  const { pickups } = a.client.player;
  const handle = pickups.handleEdgeOutcome.bind(pickups);
  pickups.handleEdgeOutcome = (message) => held.push(message);
  pickups.handleLease = () => {};
  world.stage.proxies[0].core.context.contests.lend = () => {};
  a.do("steer", 0);
  b.do("steer", Math.PI / 2);
  for (let ms = 0; ms < 1000 && held.length === 0; ms += 10) world.run(10);
  const outcomes = () => {
    a.do("steer", undefined);
    return a.events("pickup").map(({ outcome }) => outcome);
  };
  handle(held[0], held[0].untilTick + 1);
  expect(outcomes()).toEqual(["pending"]);
  handle(held[0], held[0].untilTick);
  expect(outcomes()).toEqual(["pending", "confirmed"]);
});

test("two rivals at one proxy who stand on an item's place as it returns have their answer within 60 ms", () => {
  const settings = { rules: "treasure", tuning: { returnMs: 4000 } };
  const world = table(
    field([
      ["S", 10, 16],
      ["S", 34, 16],
      ["$", 22, 16],
    ]),
    settings,
    { serverMs: [120] },
  );
  const players = [world.join(0), world.join(0)];
  players[0].go(22.5, 16.5);
  players[0].do("walkTo", 22.0, 16.5);
  players[1].go(23.0, 16.5);
  world.run(9000);
  const waitsMs = players.flatMap((player) =>
    player
      .events("pickup")
      .flatMap((event, index, all) => (event.outcome === "pending" ? all[index + 1].atMs - event.atMs : [])),
  );
  expect(waitsMs.length).toBeGreaterThan(1);
  expect(Math.max(...waitsMs)).toBeLessThan(60);
});
