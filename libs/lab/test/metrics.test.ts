import { STOP } from "@nearfield/rules";
import { describe, expect, it } from "vitest";
import { type PickupReport, Pickups, PositionErrors, TurnDelays } from "../src/index.ts";
import { Fights } from "../src/metrics/fights.ts";

describe("fights", () => {
  const blow = (id: number) => ({ attacker: 1, id, victim: 2 });
  const landing = (id: number, more = {}) => ({
    ...blow(id),
    metMs: 1000,
    fatal: false,
    sameSite: false,
    limitMs: 50,
    ...more,
  });

  it("times a hit until both players have it, and counts those that did not stand or were not shown", () => {
    const fights = new Fights();
    fights.measuring = true;
    for (const [id, viewer, atMs] of [
      [1, 1, 1010],
      [1, 2, 1070],
      [1, 3, 1900],
      [2, 1, 1010],
      [2, 2, 1010],
      [3, 3, 1020],
      [4, 1, 1000],
    ] as const)
      fights.showHit(blow(id), viewer, atMs);
    fights.land(landing(1), 1200);
    fights.land(landing(2, { sameSite: true, limitMs: 10, fatal: true }), 1200);
    fights.land(landing(4), 1200);
    fights.showDeath(2, 1, 1030);
    fights.showDeath(2, 2, 1020);
    fights.showDeath(2, 1, 9000);
    expect(fights.metrics()).toEqual({
      hitDelayMeanMs: 40,
      hitDelaySameSiteMeanMs: 10,
      hitDelayLimitMeanMs: 30,
      killDelayMeanMs: 30,
      hitsShown: 4,
      hitsUntimed: 1,
      revokedHitShare: 0.25,
      revokedKillShare: 0.5,
    });
  });

  it("counts a hit that was taken back and then stood as taken back, and from when it is shown again", () => {
    const fights = new Fights();
    fights.measuring = true;
    for (const viewer of [1, 2]) fights.showHit(blow(1), viewer, 1010);
    fights.revoke(blow(1), false, 2, 1800);
    fights.showHit(blow(1), 2, 2000);
    fights.land(landing(1), 1900);
    expect(fights.metrics()).toMatchObject({ hitDelayMeanMs: 1000, revokedHitShare: 1 });
  });
});

describe("turn delay", () => {
  const record = (seq: number, life = 0) => ({ seq, life, epoch: 0, tick: 0, x: 0, y: 0, intent: STOP });

  /** Avatar 1 turns. 2 is near it on its proxy, 3 is far on another, and 4 is out of view. */
  function scene(): TurnDelays {
    const turns = new TurnDelays((from, to) => (from === to ? 10 : 50));
    turns.place(1, 0, { x: 0, y: 0 }, 0);
    turns.place(2, 0, { x: 3, y: 0 }, 0);
    turns.place(3, 1, { x: 15, y: 0 }, 0);
    turns.place(4, 1, { x: 0, y: 13 }, 0);
    turns.sent(1, record(2), 1000);
    return turns;
  }

  it("counts each viewer that had the avatar in view, once", () => {
    const turns = scene();
    turns.saw(2, 1, record(2), 1020);
    turns.saw(3, 1, record(2), 1100);
    turns.saw(3, 1, record(2), 1500);
    turns.saw(4, 1, record(2), 1900);
    expect(turns.metrics()).toEqual({
      turnDelayMeanMs: 60,
      turnDelayP99Ms: 100,
      turnDelayNearMeanMs: 20,
      turnDelaySameSiteMeanMs: 20,
      turnDelayLimitMeanMs: 30,
      turnDelayNearLimitMeanMs: 10,
      turnsSeen: 2,
      turnsDroppedShare: 0,
    });
  });

  it("times a superseded turn to the record that replaced it", () => {
    const turns = scene();
    turns.sent(1, record(4), 1200);
    turns.saw(3, 1, record(0), 1250);
    turns.saw(3, 1, record(4), 1300);
    expect(turns.metrics()).toMatchObject({ turnsSeen: 2, turnDelayMeanMs: (300 + 100) / 2 });
  });

  it("charges the cap for a turn that never comes, unless the viewer has walked away", () => {
    const turns = scene();
    turns.place(3, 1, { x: 30, y: 0 }, 0);
    turns.expire(4000);
    expect(turns.metrics()).toMatchObject({ turnsSeen: 1, turnDelayMeanMs: 3000, turnsDroppedShare: 0.5 });
  });

  it("does not forget the turns that are still awaited when a run ends", () => {
    const turns = scene();
    turns.expire(2200);
    expect(turns.metrics().turnsSeen).toBe(0);
    turns.finish(2200);
    expect(turns.metrics()).toMatchObject({ turnsSeen: 2, turnDelayMeanMs: 1200 });
  });

  it("leaves out a turn that a death overtook", () => {
    const turns = scene();
    turns.saw(2, 1, record(2, 1), 1005);
    expect(turns.metrics()).toMatchObject({ turnsSeen: 0, turnDelayMeanMs: null, turnsDroppedShare: 1 });
  });
});

describe("pickups", () => {
  const NEAR = 1;
  const FAR = 2;

  function tally() {
    const pickups = new Pickups();
    const tell = (avatar: number, item: number, outcome: PickupReport["outcome"], tick: number) =>
      pickups.report({ avatar, item, generation: 0, outcome, tick, atMs: tick * 40, delayMs: avatar * 50 });
    return { pickups, tell };
  }

  it("sorts contests by the ticks at which the players reached the item", () => {
    const { pickups, tell } = tally();
    for (const [item, farTick] of [10, 9, 13].entries()) {
      tell(NEAR, item, "pending", 10);
      tell(FAR, item, "pending", farTick);
      pickups.take(item === 0 ? FAR : NEAR, item, 0);
    }
    tell(NEAR, 3, "pending", 10);
    pickups.take(NEAR, 3, 0);
    expect(pickups.metrics()).toMatchObject({
      pickups: 4,
      contestedPickups: 3,
      sameTickContests: 1,
      farWinShare: 1,
      oneTickContests: 1,
      earlierWinShare: 0,
    });
  });

  it("counts an item that was confirmed to two players once, and as half a win for each", () => {
    const { pickups, tell } = tally();
    for (const avatar of [NEAR, FAR]) {
      tell(avatar, 0, "confirmed", 10);
      pickups.take(avatar, 0, 0);
    }
    expect(pickups.metrics()).toMatchObject({ pickups: 1, duplicatePickups: 1, farWinShare: 0.5 });
  });

  it("times the wait for an answer, and counts what is taken back", () => {
    const { pickups, tell } = tally();
    tell(NEAR, 0, "pending", 10);
    tell(NEAR, 0, "confirmed", 15);
    tell(FAR, 1, "confirmed", 10);
    tell(FAR, 1, "revoked", 20);
    expect(pickups.metrics()).toMatchObject({ responseMeanMs: 100, instantPickupShare: 0.5, revokedPickups: 1 });
  });
});

describe("position error", () => {
  it("is judged for fairness by each viewer's mean, however many samples each has", () => {
    const errors = new PositionErrors();
    for (let sample = 0; sample < 25; sample++) errors.add(1, 0, 3, 4);
    for (let sample = 0; sample < 75; sample++) errors.add(2, 1, 1, 2);
    errors.addMissing(25);
    expect(errors.metrics()).toEqual({
      positionErrorMeanTiles: 1.5,
      shownErrorMeanTiles: 2.5,
      worstReceiverErrorTiles: 3,
      errorFairness: 0.8,
      missingShare: 0.2,
    });
  });
});
