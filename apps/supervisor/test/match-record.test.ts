import { PickupBatches } from "@nearfield/crowd/pickup-batches";
import { type PickupReport, Pickups } from "@nearfield/lab";
import { AUTHORITY_TABLE, resolveSettings } from "@nearfield/rules";
import { createRandom } from "@nearfield/world";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { NetworkShelf } from "../src/emulated-network.ts";
import { matchCsv } from "../src/match-export.ts";
import { MAX_SPANS, MatchRecord } from "../src/match-record.ts";
import { Tally } from "../src/tally.ts";

const { first: network } = await NetworkShelf.open(undefined);
const setup = { mode: "hybrid", authority: AUTHORITY_TABLE.hybrid, network } as const;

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
  expect(record.view(1).metrics.pickups).toBe(2);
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
