import { PickupBatches } from "@nearfield/crowd/pickup-batches";
import { battle } from "@nearfield/games/battle";
import { type PickupReport, Pickups } from "@nearfield/lab";
import { authorityOf, resolveSettings, weaponsOf } from "@nearfield/rules";
import { createRandom } from "@nearfield/world";
import Papa from "papaparse";
import { expect, onTestFinished, test, vi } from "vitest";
import { NetworkCatalogue } from "../src/emulated-network.ts";
import { matchCsv } from "../src/match-export.ts";
import { MAX_SPANS, MatchRecord } from "../src/match-record.ts";
import { Tally } from "../src/tally.ts";

const { first: network } = await NetworkCatalogue.open(undefined);
const setup = {
  mode: "hybrid",
  authority: authorityOf({ weapons: weaponsOf(battle.rulesFor({})) }, "hybrid"),
  network,
} as const;

function newRecord(): MatchRecord {
  let tallies = 0;
  return new MatchRecord(1, setup, () => new Tally(tallies++, 1));
}

test("an item that two players got is one pickup, and nothing counts after the end", () => {
  const record = newRecord();
  const take = (avatar: number, generation: number) =>
    record.handleServerEvent({ type: "take", avatar, item: 3, generation, tick: 0 });
  take(1, 0);
  take(2, 0);
  take(2, 1);
  record.end();
  take(1, 2);
  expect(record.view().metrics.pickups).toBe(2);
});

test("old spans go, and the whole match still counts them", () => {
  const record = newRecord();
  for (let change = 0; change < 3 * MAX_SPANS; change++) {
    record.handleServerEvent({ type: "handoff", avatar: 1, to: 0, fast: true });
    record.change("mode", setup);
  }
  const { spans, metrics } = record.describe(() => undefined);
  expect([spans.length, metrics.fastHandoffs]).toEqual([MAX_SPANS, 3 * MAX_SPANS]);
});

test("the page is given every span that lasted", () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const record = newRecord();
  for (const lastedMs of [3000, 100, 3000, 3000, 3000, 3000]) {
    vi.advanceTimersByTime(lastedMs);
    record.change("mode", setup);
  }
  expect(record.view().spans.map(({ number }) => number)).toEqual([1, 3, 4, 5, 6, 7]);
});

test("over restarts of the bots their totals add up, and the figures that cannot are named", () => {
  const record = newRecord();
  const report = (figures: Record<string, number>) =>
    record.handleBotFigures(record.openTallies.map(({ id }) => [id, figures]));
  report({ botSeconds: 60, turnsSeen: 500, turnDelayP99Ms: 90 });
  expect(record.view().sinceBotsRestart).toEqual([]);
  for (const _ of [0, 1]) {
    record.handleBotsRestart(setup);
    report({ botSeconds: 5, turnsSeen: 20, turnDelayP99Ms: 30 });
  }
  const { metrics, sinceBotsRestart } = record.view();
  expect(metrics).toMatchObject({ botSeconds: 70, turnsSeen: 540, turnDelayP99Ms: 30 });
  expect(["turnDelayP99Ms", "turnsSeen", "kills"].filter((name) => sinceBotsRestart.includes(name))).toEqual([
    "turnDelayP99Ms",
  ]);
  const { spans } = record.describe(() => undefined);
  expect(spans.map(({ cause, metrics }) => `${cause} ${metrics.turnsSeen}`)).toEqual([
    "start 500",
    "bots 20",
    "bots 20",
  ]);
});

test("a map's name stays text in a spreadsheet", () => {
  const world = { mapName: '=1+1,"x"', mapText: "", settings: resolveSettings(), bots: 0, proxies: 1 };
  const [row] = Papa.parse<{ map: string }>(matchCsv(world, newRecord()), { header: true }).data;
  expect(row?.map).toBe(`'${world.mapName}`);
});

test("an hour of pickups in batches comes to the lab's own figures", () => {
  const random = createRandom(5);
  const [whole, batches] = [new Pickups(), new PickupBatches()];
  let atMs = 0;
  for (let generation = 0; atMs < 3_600_000; generation++) {
    const report = (avatar: number, outcome: PickupReport["outcome"], reached: boolean): void => {
      atMs += random() * 1000;
      const told = { avatar, item: 0, generation, outcome, tick: 0, atMs, delayMs: 0 };
      whole.report(told);
      batches.report(told, reached);
    };
    report(1, "confirmed", true);
    report(2, "pending", true);
    report(2, random() < 0.3 ? "confirmed" : "lost", false);
    if (random() < 0.1) report(1, "revoked", false);
  }
  for (const [name, value] of Object.entries(batches.metrics())) {
    expect(value).toBeGreaterThan(0);
    expect(whole.metrics()).toMatchObject({ [name]: expect.closeTo(value as number, 6) });
  }
});
