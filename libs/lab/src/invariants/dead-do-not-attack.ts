import { ATTACK_LAPSE_MS } from "@nearfield/rules";
import type { Invariant } from "./invariant.ts";

interface History {
  /** The attacks that stood, by id, with their ticks. */
  readonly attacks: Map<number, number>;
  /** An attack in the very tick of a death still stands, so that two can kill each other. */
  readonly deaths: { readonly tick: number; spawnTick: number }[];
}

/**
 * No attack stands, and no hit comes of one, that is dated between its actor's death and respawn. Nobody dies twice in
 * one life, or is hit by an attack that has lapsed.
 */
export const deadDoNotAttack: Invariant = ({ game }, { fail }) => {
  const histories = new Map<number, History>();
  const historyOf = (avatar: number): History => {
    const history = histories.get(avatar) ?? { attacks: new Map(), deaths: [] };
    histories.set(avatar, history);
    return history;
  };
  const judge = (avatar: number, id: number, tick: number): void => {
    const death = historyOf(avatar).deaths.findLast((span) => span.tick < tick && tick < span.spawnTick);
    if (death) fail(`attack ${id} of avatar ${avatar}`, `stands at tick ${tick}, after its death at ${death.tick}`);
  };
  return {
    handleServerEvent(_server, event) {
      if (event.type === "attack") {
        historyOf(event.avatar).attacks.set(event.id, event.tick);
        judge(event.avatar, event.id, event.tick);
      } else if (event.type === "spawn") {
        const death = historyOf(event.avatar).deaths.at(-1);
        if (death) death.spawnTick = Math.min(death.spawnTick, event.tick);
      } else if (event.type === "hit") {
        const { attacker, id, victim, tick, fatal } = event;
        if (!historyOf(attacker).attacks.has(id)) fail(`attack ${id} of avatar ${attacker}`, "hit, but never stood");
        const lateTicks = tick - (historyOf(attacker).attacks.get(id) ?? tick);
        if (lateTicks > game.ticks(ATTACK_LAPSE_MS))
          fail(`attack ${id} of avatar ${attacker}`, `hit ${lateTicks * game.tickMs} ms after it was made`);
        if (!fatal) return;
        const { deaths, attacks } = historyOf(victim);
        const last = deaths.at(-1);
        if (last?.spawnTick === Number.POSITIVE_INFINITY) {
          fail(`avatar ${victim}`, `died at tick ${last.tick} and again at ${tick}, with no respawn between`);
          last.spawnTick = tick;
        }
        deaths.push({ tick, spawnTick: Number.POSITIVE_INFINITY });
        for (const [earlier, attackTick] of attacks) if (attackTick > tick) judge(victim, earlier, attackTick);
      }
    },

    handleLostResult(event) {
      if (event.type !== "hit") return;
      const { deaths } = historyOf(event.victim);
      const index = deaths.findIndex(({ tick }) => tick === event.tick);
      if (index >= 0) deaths.splice(index, 1);
    },
  };
};
