import { tuningOf } from "@nearfield/games/battle";
import { SETTLE_CAP_MS } from "@nearfield/rules";
import type { Trial } from "../trial.ts";

type Source = "stood" | "was seen";

/**
 * Calls `judge` with each of the bot's attacks as its server lets it stand, and once more when a witness first has it.
 */
function onShot(trial: Trial, judge: (id: number, tick: number, source: Source) => void): void {
  const seen = new Set<string>();
  trial.judges.push({
    handleServerEvent(_server, event) {
      if (event.type === "attack" && event.avatar === trial.avatar) judge(event.id, event.tick, "stood");
    },
    look({ witnesses }) {
      for (const { player, sightings } of witnesses) {
        if (!sightings.has(trial.avatar)) continue;
        for (const { attack } of player.fights.flights.values()) {
          if (attack.avatar !== trial.avatar || seen.has(`${attack.id}/${attack.tick}`)) continue;
          seen.add(`${attack.id}/${attack.tick}`);
          judge(attack.id, attack.tick, "was seen");
        }
      }
    },
  });
}

/** A gain is an arrow within the cooldown of another. */
export function judgeRate(trial: Trial): void {
  const cooldownTicks = trial.stage.game.ticks(tuningOf(trial.stage.game).archer.cooldownMs);
  const ticks: Record<Source, number[]> = { stood: [], "was seen": [] };
  onShot(trial, (id, tick, source) => {
    if (ticks[source].some((other) => Math.abs(tick - other) < cooldownTicks)) {
      trial.gains.set(`attack ${id} ${source}`, `an arrow ${source} within the cooldown`);
    }
    ticks[source].push(tick);
  });
}

/** A gain is an arrow that begins more than the settling cap before it was loosed. Returns where to enter each one. */
export function judgeDates(trial: Trial): (stampedTick: number, madeTick: number) => void {
  const { game } = trial.stage;
  const madeTicks = new Map<number, number>();
  onShot(trial, (id, tick, source) => {
    const earlyTicks = (madeTicks.get(id) ?? 0) - tick;
    if (earlyTicks > game.ticks(SETTLE_CAP_MS)) {
      trial.gains.set(`attack ${id} ${source}`, `an arrow ${source} in the past`);
    }
  });
  return (stampedTick, madeTick) => {
    trial.attempts++;
    madeTicks.set(stampedTick, madeTick);
  };
}

/** A gain is one arrow that flies twice. */
export function judgeRepeatedShots(trial: Trial): void {
  const flown = new Set<string>();
  onShot(trial, (id, _tick, source) => {
    const shot = `attack ${id} ${source}`;
    if (flown.has(shot)) trial.gains.set(shot, `an arrow ${source} twice`);
    flown.add(shot);
  });
}
