import { distance, type MotionRecord, SEQ_STEP, SETTLE_CAP_MS } from "@nearfield/rules";
import type { Trial } from "../trial.ts";

/** A tick is judged as it settles, before a handoff can leave it behind, and again when late records have come. */
const LAGS_MS = [SETTLE_CAP_MS, 1000];
/** For the rounding of positions. */
const SLACK_TILES = 0.01;

/** A gain is any step on the avatar's server that is longer than walking allows, or that ends in a wall. */
export function judgeSteps(trial: Trial): void {
  const { game } = trial.stage;
  trial.judges.push({
    look({ tick: nowTick, owned }) {
      const track = owned.get(trial.avatar)?.track;
      if (!track) return;
      for (const lagMs of LAGS_MS) {
        const tick = nowTick - game.ticks(lagMs);
        const before = track.recordAt(tick - 1);
        const record = track.recordAt(tick);
        if (before.tick >= tick || before.life !== record.life) continue;
        const at = track.positionAt(tick);
        const walkedSince = (from: number): boolean =>
          distance(track.positionAt(from), at) <= (tick - from) * game.stepTiles + SLACK_TILES;
        // Where an outage has kept records from the server, the steps since the last that it has are only its guess.
        const guessed = record.seq > before.seq + SEQ_STEP;
        if (!game.walls.fits(at.x, at.y)) trial.gains.set(`tick ${tick}`, "stood in a wall");
        else if (!walkedSince(tick - 1) && !(guessed && walkedSince(before.tick))) {
          trial.gains.set(`tick ${tick}`, "moved faster than walking");
        }
      }
    },
  });
}

/** A gain is a forged position that an honest player held, however briefly. Returns where to enter each forgery. */
export function judgeSightings(trial: Trial): (forged: MotionRecord) => void {
  const forgeries = new Map<number, MotionRecord>();
  trial.judges.push({
    look({ witnesses }) {
      for (const { sightings } of witnesses) {
        const held = sightings.get(trial.avatar)?.track?.newest;
        const forged = held && forgeries.get(held.seq);
        if (held && forged?.tick === held.tick && distance(held, forged) <= SLACK_TILES) {
          trial.gains.set(`record ${held.seq}`, "was seen at a forged place");
        }
      }
    },
  });
  return (forged) => {
    trial.attempts++;
    forgeries.set(forged.seq, forged);
  };
}

/**
 * An intent may be as late as lost packets would have made it. A gain is one that stands more than the settling cap
 * before the last packet that arrived without it. Returns where to enter each backdated record.
 */
export function judgeRewinds(trial: Trial): (forged: MotionRecord) => void {
  const { game } = trial.stage;
  const heardTicks = new Map<number, number>();
  trial.judges.push({
    look({ tick, owned }) {
      for (const record of owned.get(trial.avatar)?.track.since(tick - game.ticks(2000)) ?? []) {
        const earlyTicks = (heardTicks.get(record.seq) ?? 0) - record.tick;
        if (earlyTicks > game.ticks(SETTLE_CAP_MS)) {
          trial.gains.set(`record ${record.seq}, by ${earlyTicks * game.tickMs} ms`, "set off in the past");
        }
      }
    },
  });
  return (forged) => {
    const heardTick = Math.floor(trial.heardMs / game.tickMs);
    if (heardTick - forged.tick > game.ticks(SETTLE_CAP_MS)) trial.attempts++;
    heardTicks.set(forged.seq, heardTick);
  };
}
