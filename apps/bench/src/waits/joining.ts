/** From asking for a ticket to holding an avatar, over WebRTC, with no delay on the wire. */
import { type Benchmark, rowAlone } from "../benchmark.ts";
import { SPREAD, spreadGround } from "../maps.ts";
import { withRig } from "../rig/rig.ts";
import { spreadOf } from "../spread.ts";
import { openTestbed } from "../testbed.ts";
import { timed } from "./stopwatch.ts";

const ONE_BY_ONE = 10;

export const joining: Benchmark = {
  name: "joining",
  rows: ["join-one", "join-storm"],
  run: (options) =>
    withRig(async (rig) => {
      const { players = SPREAD.players } = options;
      const { spec } = spreadGround(players + ONE_BY_ONE);
      options.progress(`joining: ${players} players`);
      const { load, target, profiles } = await openTestbed(rig, "ours", { name: "joining", spec, sites: 2 }, options);
      const join = (count: number, atOnce: number): Promise<number[]> =>
        load.call.join({ spec, target, players: count, atOnce, observers: 1 });

      const one = rowAlone("join-one", "ms", await join(ONE_BY_ONE, 1), "ticket, WebRTC and avatar, in a quiet world");
      profiles.start();
      await load.call.begin();
      let waitsMs: number[] = [];
      const note = `until the last of ${players} who came at once plays; they share the machine with the world`;
      const storm = await timed({ name: "join-storm", note, runs: 1 }, async () => {
        waitsMs = await join(players, players);
      });
      const { dropouts, lagMs } = await load.call.end();
      await profiles.stop();
      return [one, { ...storm, waitMs: spreadOf(waitsMs), dropouts, loadLagMs: lagMs }];
    }),
};
