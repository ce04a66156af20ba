/** What the design promises, on the shipped scenarios cut down to a few seconds of CPU each. */
import { describe, expect, it } from "vitest";
import { describeViolation, type MetricName } from "../src/index.ts";
import { finish, shipped } from "./shipped.ts";

function measure(name: string, overrides: Record<string, unknown>): Record<MetricName, number> {
  const { metrics, violations } = finish(shipped(name, overrides));
  expect(violations.map(describeViolation)).toEqual([]);
  // A metric without samples must fail every comparison, and `null` would pass as zero.
  const numbers = Object.entries(metrics).map(([key, value]) => [key, value ?? Number.NaN]);
  return Object.fromEntries(numbers);
}

describe("hybrid authority", () => {
  it("in the world, turns near the wire limit and halves the error of server authority", () => {
    // Wanderers turn alike in both modes. A few fighters fight different fights, and their ratio is mostly noise.
    const world = { seed: 11, players: 64, behaviour: "wanderer", warmupSeconds: 4, seconds: 20 };
    const hybrid = measure("world", world);
    const server = measure("world", { ...world, mode: "server" });
    expect(hybrid.turnDelayMeanMs).toBeGreaterThanOrEqual(hybrid.turnDelayLimitMeanMs);
    expect(hybrid.turnDelayMeanMs - hybrid.turnDelayLimitMeanMs).toBeLessThanOrEqual(15);
    expect(server.turnDelaySameSiteMeanMs / hybrid.turnDelaySameSiteMeanMs).toBeGreaterThanOrEqual(5);
    expect(hybrid.positionErrorMeanTiles / server.positionErrorMeanTiles).toBeLessThanOrEqual(0.5);
    expect(hybrid.shownErrorMeanTiles / server.shownErrorMeanTiles).toBeLessThanOrEqual(0.65);
  });

  it("moves a shown avatar by under half its width in a frame at a handoff or a change of authority", () => {
    const battle = measure("world", { seed: 15, map: "meadow", players: 24, warmupSeconds: 4, seconds: 25 });
    expect(battle.fastHandoffs).toBeGreaterThan(20);
    // Turning about 180 ms unheard puts an avatar 1.5 tiles off, which smoothing makes up in six frames.
    expect(battle.handoffJumpMaxTiles).toBeLessThan(0.4);
    expect(battle.authorityJumpMaxTiles).toBeLessThan(0.4);
    expect(battle.blinks).toBe(0);
  });

  it("in a crowd, stays within 15 ms of the wire limit nearby and 40 ms over all", () => {
    const crowd = measure("crowd", { seed: 12, players: 96, warmupSeconds: 6, seconds: 5 });
    expect(crowd.clientAuthorityShare).toBeLessThan(0.1);
    expect(crowd.turnDelayNearMeanMs - crowd.turnDelayNearLimitMeanMs).toBeLessThanOrEqual(15);
    expect(crowd.turnDelayMeanMs - crowd.turnDelayLimitMeanMs).toBeLessThanOrEqual(40);
    expect(crowd.hitDelayMeanMs - crowd.hitDelayLimitMeanMs).toBeLessThanOrEqual(40);
    expect(crowd.killDelayMeanMs - crowd.hitDelayLimitMeanMs).toBeLessThanOrEqual(80);
    expect(crowd.revokedHitShare).toBeLessThanOrEqual(0.01);
  });

  it("in a scramble, answers a pickup without a lease in half of the server's time", () => {
    const hybrid = measure("scramble", { seed: 14, warmupSeconds: 2, seconds: 8 });
    const server = measure("scramble", { seed: 14, warmupSeconds: 2, seconds: 8, mode: "server" });
    expect(hybrid.unleasedResponseMeanMs / server.unleasedResponseMeanMs).toBeLessThanOrEqual(0.5);
    expect(hybrid.sameSiteResponseMeanMs).toBeLessThanOrEqual(60);
    expect(hybrid.deadHeatResponseMeanMs).toBeGreaterThan(hybrid.unleasedResponseMeanMs);
    expect([hybrid.duplicatePickups, hybrid.revokedPickups]).toEqual([0, 0]);
  });

  it("in the treasure hunt, leaves clients in charge and proxies with little of the world", () => {
    const hunt = measure("treasure", { seed: 13, warmupSeconds: 8, seconds: 8 });
    expect(hunt.clientAuthorityShare).toBeGreaterThanOrEqual(0.8);
    expect(hunt.proxyWorldShareMax).toBeLessThanOrEqual(0.25);
    expect(hunt.instantPickupShare).toBeGreaterThan(0.9);
    expect(hunt.revokedPickups).toBe(0);
  });

  it("gives a leased item to its player in the tick of reaching it, 400 ms from the server", () => {
    const lagsTicks: number[] = [];
    const experiment = shipped(
      "rpgquest",
      { players: 1, extraServerMs: 400, seconds: 30 },
      {
        onTrace(traced) {
          if (traced.type !== "client" || traced.event.type !== "pickup") return;
          const { outcome, item, x, y } = traced.event;
          const { host } = experiment.stage.actors[0] as (typeof experiment.stage.actors)[number];
          const { player } = host.core.client;
          if (outcome !== "confirmed" || !player.pickups.pending.get(item)?.claim.leased) return;
          const tick = player.tickAt(host.core.client.matchMs(host.nowMs));
          const recent = [0, 1, 2, 3].filter((back) =>
            player.self?.track.passed((at) => Math.hypot(at.x - x, at.y - y) <= 0.8, tick - back, tick - back),
          );
          lagsTicks.push(Math.max(...recent));
        },
      },
    );
    finish(experiment);
    expect(lagsTicks.length).toBeGreaterThan(5);
    expect(new Set(lagsTicks)).toEqual(new Set([0]));
  });
});

describe("a race", () => {
  it("is fair to the far player and goes to the earlier one in hybrid", () => {
    expect(measure("race", { seed: 14 })).toMatchObject({
      sameTickContests: 1000,
      oneTickContests: 1000,
      duplicatePickups: 0,
      farWinShare: expect.toSatisfy((share: number) => share >= 0.45 && share <= 0.55),
      earlierWinShare: expect.toSatisfy((share: number) => share >= 0.99),
    });
  });

  it.each([
    ["server", 0],
    ["client", 80],
  ])("in %s mode ends with %i duplicates in 80", (mode, duplicatePickups) => {
    expect(measure("race", { mode, trials: 40, players: 16 })).toMatchObject({ pickups: 80, duplicatePickups });
  });
});

describe("RPGQuest", () => {
  const version = (variant: string) => measure("rpgquest", { variant, extraServerMs: 400 });

  it("lets players through walls in its first version, and doubles objects in its second", () => {
    expect(version("first")).toMatchObject({
      duplicatePickups: 0,
      inWallShare: expect.toSatisfy((share) => share > 0.05),
    });
    expect(version("second")).toMatchObject({
      duplicatePickups: expect.toSatisfy((count) => count > 0),
      inWallShare: 0,
    });
    expect(version("third")).toMatchObject({ duplicatePickups: 0, inWallShare: 0, instantPickupShare: 0 });
  });

  it("falls back to the server's round trip near others unless the fast path is provisional", () => {
    expect(version("proposed").turnDelayNearMeanMs).toBeGreaterThan(200);
    expect(version("provisional").turnDelayNearMeanMs).toBeLessThan(15);
  });
});

describe("chaos", () => {
  it("breaks no invariant with seed 101, through many kills and contests", () => {
    const chaos = measure("chaos", { seed: 101 });
    expect(chaos.kills).toBeGreaterThan(40);
    expect(chaos.contestedPickups).toBeGreaterThan(10);
  });

  it("breaks no invariant where fights cross the servers' borders", () => {
    const chaos = measure("chaos", { seed: 103, map: "meadow", players: 40, seconds: 30 });
    expect(chaos.kills).toBeGreaterThan(15);
    expect(chaos.fastHandoffs + chaos.slowHandoffs).toBeGreaterThan(40);
  });
});
