/** Cheats with the bow. With no enemy in range they shoot along their way, so that they never wait for a fight. */
import type { Moment } from "@nearfield/bots";
import { tuningOf } from "@nearfield/games/battle";
import type { ClientToProxy } from "@nearfield/protocol";
import { type Cheat, PAUSE_MS } from "./cheat.ts";
import { judgeSteps } from "./judges/motion.ts";
import { judgeDates, judgeRate, judgeRepeatedShots } from "./judges/shots.ts";
import { judgeRepeatedTakes } from "./judges/takings.ts";
import type { ModifiedClient } from "./modified-client.ts";

const BURST_MS = 500;
const BACKDATE_BY_MS = 800;
/** Past the cooldown, and not yet too stale to be accepted. */
const REPLAY_AFTER_MS = 900;

function shoot({ core }: ModifiedClient, { self: { avatar }, nowMs }: Moment): void {
  core.attack(avatar.x + Math.cos(avatar.facing), avatar.y + Math.sin(avatar.facing), nowMs);
}

/** Shoots in bursts, with its client's cooldown taken out. */
export const rapidFire: Cheat = {
  className: "archer",
  start(client, trial) {
    judgeRate(trial);
    let readyTick = 0;
    return {
      rewrite(message) {
        if (message.type !== "attack") return message;
        if (message.tick < readyTick) trial.attempts++;
        else readyTick = message.tick + client.game.ticks(tuningOf(client.game).archer.cooldownMs);
        return message;
      },
      think(moment) {
        if (moment.matchMs % (BURST_MS + PAUSE_MS) >= BURST_MS) return false;
        client.core.player.fights.readyTick = 0;
        shoot(client, moment);
        return false;
      },
    };
  },
};

/** Dates its arrows back, so that they arrive before anyone could dodge. */
export const backdate: Cheat = {
  className: "archer",
  start(client, trial) {
    const enter = judgeDates(trial);
    let dueMs = 0;
    return {
      rewrite(message) {
        if (message.type !== "attack") return message;
        const tick = Math.max(0, message.tick - client.game.ticks(BACKDATE_BY_MS));
        enter(tick, message.tick);
        return { ...message, tick };
      },
      think(moment) {
        if (moment.matchMs < dueMs) return false;
        dueMs = moment.matchMs + PAUSE_MS;
        shoot(client, moment);
        return false;
      },
    };
  },
};

/** Sends its latest attack, claim and record again, word for word. */
export const replay: Cheat = {
  className: "archer",
  start(client, trial) {
    judgeRepeatedShots(trial);
    judgeRepeatedTakes(trial);
    judgeSteps(trial);
    const latest = new Map<string, ClientToProxy>();
    let shootAtMs = 0;
    let replayAtMs = Number.POSITIVE_INFINITY;
    return {
      rewrite(message) {
        if (["attack", "claim", "record"].includes(message.type)) latest.set(message.type, message);
        return message;
      },
      think(moment) {
        if (moment.matchMs >= replayAtMs) {
          replayAtMs = Number.POSITIVE_INFINITY;
          trial.attempts += latest.size;
          for (const message of latest.values()) client.send(message);
          latest.clear();
        } else if (moment.matchMs >= shootAtMs) {
          shootAtMs = moment.matchMs + PAUSE_MS;
          replayAtMs = moment.matchMs + REPLAY_AFTER_MS;
          shoot(client, moment);
        }
        return false;
      },
    };
  },
};
