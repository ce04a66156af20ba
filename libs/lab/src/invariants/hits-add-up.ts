import { type BattleTuning, battle, type ClassName, tuningOf } from "@nearfield/games/battle";
import { classNameOf } from "@nearfield/rules";
import type { Actor } from "../stage.ts";
import type { Invariant } from "./invariant.ts";

interface Hit {
  readonly attacker: number;
  readonly id: number;
  readonly victim: number;
}

function nameOf({ attacker, id, victim }: Hit): string {
  return `attack ${id} of avatar ${attacker} on avatar ${victim}`;
}

/**
 * An attack hurts each victim once, by its weapon's damage, and is shown to each player once unless it is taken back.
 * In the battle, health is what the hits and potions of that life leave, and a death comes when none is left.
 * Who judged a hit makes no difference.
 */
export const hitsAddUp: Invariant = (stage, { fail }) => {
  const { game } = stage;
  const tuning = tuningOf(game);
  const stats = new Map<number, BattleTuning[ClassName]>();
  /** By avatar. It is unknown in a life that began with an earlier avatar's wounds, or that an heir has taken over. */
  const healths = new Map<number, number>();
  const firstAvatars = new Map<string, number>();
  const spawned = new Set<number>();
  /** By victim. */
  const landed = new Map<number, Set<string>>();
  const shown = new Map<number, Map<string, Set<Actor>>>();

  function statsOf(avatar: number): BattleTuning[ClassName] | undefined {
    const player = stage.match.core.players.get(avatar);
    if (player && game.source === battle) stats.set(avatar, tuning[classNameOf(game, player.profile) as ClassName]);
    return stats.get(avatar);
  }

  function handleSpawn(avatar: number): void {
    const key = stage.match.core.players.get(avatar)?.key;
    if (key !== undefined && !firstAvatars.has(key)) firstAvatars.set(key, avatar);
    const whole = spawned.has(avatar) || (key !== undefined && firstAvatars.get(key) === avatar);
    const full = statsOf(avatar)?.health;
    spawned.add(avatar);
    landed.delete(avatar);
    shown.delete(avatar);
    if (whole && full !== undefined) healths.set(avatar, full);
    else healths.delete(avatar);
  }

  function handleHit(hit: Hit, fatal: boolean): void {
    const { attacker, victim } = hit;
    const name = nameOf(hit);
    const earlier = landed.get(victim) ?? new Set();
    if (earlier.has(name)) fail(name, "hit twice");
    landed.set(victim, earlier.add(name));
    const health = healths.get(victim);
    const damage = statsOf(attacker)?.damage;
    healths.delete(victim);
    if (health === undefined || damage === undefined) return;
    if (fatal !== damage >= health)
      fail(name, `${fatal ? "killed" : "did not kill"}, with ${damage} of ${health} health`);
    if (!fatal) healths.set(victim, health - damage);
  }

  return {
    handleServerEvent(_server, event) {
      if (event.type === "spawn") handleSpawn(event.avatar);
      else if (event.type === "hit") handleHit(event, event.fatal);
      else if (event.type === "act" && event.ability === "drink") {
        const health = healths.get(event.avatar);
        const full = statsOf(event.avatar)?.health;
        if (health && full) healths.set(event.avatar, Math.min(full, health + tuning.potionHealth));
      }
    },

    handleClientEvent(actor, event) {
      if (event.type === "revoked" && !event.fatal) shown.get(event.victim)?.get(nameOf(event))?.delete(actor);
      if (event.type !== "hit") return;
      const name = nameOf(event);
      const hits = shown.get(event.victim) ?? new Map<string, Set<Actor>>();
      const viewers = hits.get(name) ?? new Set();
      if (viewers.has(actor))
        fail(`the sight of ${name}`, `came twice to avatar ${actor.host.core.client.player.avatar}`);
      shown.set(event.victim, hits.set(name, viewers.add(actor)));
    },

    // The heir goes on from what it had heard, and may judge afresh a hit that it had not.
    handleHeir(avatar) {
      for (const known of [healths, landed, shown]) known.delete(avatar);
    },

    check() {
      for (const { core } of stage.servers.filter((server) => stage.rooms.isTold(server))) {
        for (const { id, alive, vitals } of core.avatars) {
          const due = healths.get(id);
          if (due === undefined) continue;
          const { health } = battle.stateOf(vitals);
          if (alive && health === due) continue;
          fail(`avatar ${id}`, `has ${health} health, and its hits and potions leave ${due}`);
        }
      }
    },
  };
};
