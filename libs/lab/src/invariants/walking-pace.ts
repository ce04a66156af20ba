import { distance, type MotionRecord, type Track } from "@nearfield/rules";
import type { Invariant } from "./invariant.ts";

/** For the rounding of each step to the wire's grid. */
const SLACK_SHARE = 0.01;
const SLACK_TILES = 0.02;
/** Several checks' worth, so that a record which comes late is seen too. */
const LOOK_BACK_MS = 2000;

/**
 * No server or proxy holds a record that lies further from the one before than walking allows, so no player is shown
 * one. A server's own corrections and respawns begin a new epoch, and are not steps.
 */
export const walkingPace: Invariant = (stage, { fail }) => {
  const { game } = stage;

  function judge(avatar: number, holder: string, track: Track): void {
    const oldest = track.recordAt(Math.floor((stage.matchMs - LOOK_BACK_MS) / game.tickMs));
    let before: MotionRecord | undefined;
    // The first that a track gives may be its own replay, and not the record as it came.
    const [first, ...records] = track.since(oldest.tick - 1);
    let epoch = first?.epoch ?? 0;
    for (const record of records) {
      // The position in one that was made on an older base is not used.
      if (record.epoch < epoch) continue;
      epoch = record.epoch;
      if (before?.epoch === record.epoch && before.life === record.life) {
        const ticks = Math.abs(record.tick - before.tick);
        const tiles = distance(before, record);
        if (tiles > ticks * game.stepTiles * (1 + SLACK_SHARE) + SLACK_TILES) {
          fail(`avatar ${avatar} at ${holder}`, `moved ${tiles.toFixed(2)} tiles in ${ticks * game.tickMs} ms`);
        }
      }
      before = record;
    }
  }

  return {
    check({ owned }) {
      for (const { id, owner, track } of owned.values()) judge(id, `server ${owner}`, track);
      for (const [proxy, { core }] of stage.proxies.entries()) {
        const holder = `proxy ${proxy}`;
        // A rogue's lie and the server's repair of it need not fit together.
        for (const { id, home, track } of core.avatars.values())
          if (!stage.rogueProxies.has(home)) judge(id, holder, track);
      }
    },
  };
};
