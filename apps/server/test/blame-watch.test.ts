import { createGame } from "@nearfield/games";
import { MatchCore } from "@nearfield/match-core";
import { addressOf, decodeAll, fromMatch } from "@nearfield/protocol";
import { expect, test, vi } from "vitest";
import { BlameWatch } from "../src/blame-watch.ts";
import { newRun } from "../src/cluster/run.ts";
import { Keyring } from "../src/keyring.ts";

const mapText = `format: 1\nrules: treasure\nmap\n${`${".".repeat(16)}\n`.repeat(16)}`;
const game = createGame({ mapName: "field", mapText, settings: {} });

/** A match room that has taken over a blame of proxy 0 from the map before. */
async function blamed() {
  const keyring = await Keyring.throwaway();
  await keyring.issue("Rogue");
  const opening = { map: 0, firstRound: 2, blames: [{ proxy: 0, offence: "attack", leftMs: 60_000 }] };
  const core = new MatchCore(game, newRun({ games: [game], terms: {} }, opening));
  core.poll(0);
  const log = { warn: vi.fn(), info: vi.fn() };
  const watch = new BlameWatch({ core, keyring, log, room: { act: (action) => action() } });
  return { keyring, core, log, watch };
}

test("a blame from the last map runs out its time, and is logged once at each end", async () => {
  const { core, log, watch } = await blamed();
  for (const nowMs of [1000, 20_000]) {
    core.poll(nowMs);
    watch.look();
  }
  expect(watch.viewOf(0)).toEqual({ offence: "attack", evidence: expect.stringContaining("weapon"), leftSeconds: 40 });
  core.poll(61_000);
  watch.look();
  expect(watch.viewOf(0)).toBeNull();
  expect([log.warn.mock.calls.length, log.info.mock.calls]).toEqual([
    1,
    [[{ proxy: 0, proxyName: "Rogue" }, "blame ended"]],
  ]);
});

test("the next holder of a blamed id is never named, and a server that was away hears that it may decide", async () => {
  const { keyring, core, log, watch } = await blamed();
  await keyring.revoke("Rogue");
  await keyring.issue("Heir");
  expect(watch.viewOf(0)).toBeNull();
  watch.look();
  expect(log.warn).not.toHaveBeenCalled();
  core.connect(addressOf("server", 0), 100);
  const heard = core.poll(100).flatMap((output) => (output.kind === "send" ? decodeAll(fromMatch, output.bytes) : []));
  expect(heard).toContainEqual({ type: "blames", blames: [] });
});
