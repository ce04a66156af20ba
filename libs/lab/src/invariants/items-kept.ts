import { battle } from "@nearfield/games/battle";
import { kindOf, RESERVE_MS } from "@nearfield/rules";
import type { Actor } from "../stage.ts";
import type { Invariant } from "./invariant.ts";

interface Belief {
  readonly actor: Actor;
  readonly avatar: number;
  readonly find: string;
}

/**
 * An item goes to one player, who really gets it, and it leaves the map in no other way. Where clients decide pickups,
 * neither a single taker nor a true confirmation is promised.
 */
export const itemsKept: Invariant = (stage, { fail, suspect }) => {
  const { game } = stage;
  const takers = new Map<string, number[]>();
  /** Confirmations that no server has granted yet. */
  const beliefs = new Set<Belief>();
  /** For each item, the generation that the events so far lead to, and the tick by which it must be back. */
  const generations = new Uint32Array(game.items.length);
  const backTicks = new Float64Array(game.items.length);
  const potions = new Map<number, number>();

  const findOf = (item: number, generation: number): string => `item ${item} (generation ${generation})`;
  const carry = (avatar: number, change: number): void => void potions.set(avatar, (potions.get(avatar) ?? 0) + change);

  function checkItems(firstRound: boolean): void {
    for (const { core } of stage.servers.filter((server) => stage.rooms.isTold(server))) {
      const tick = core.settledTick;
      for (const { id, state, lease } of core.items.values()) {
        // A new round puts every item back, under a new generation.
        const behind = firstRound ? (generations[id] as number) - state.generation : 0;
        if (behind < 0) fail(`item ${id}`, "went, and nobody took it");
        if (behind > 0) suspect(`item ${id}`, "was taken, and a server does not know");
        if (!state.present && tick > (backTicks[id] as number)) fail(`item ${id}`, "is gone and has not come back");
        if (lease && tick > Math.max(lease.untilTick, core.startTick) + game.ticks(RESERVE_MS) + 1)
          fail(`item ${id}`, "stays reserved");
      }
    }
  }

  return {
    handleServerEvent(server, event) {
      if (event.type === "act" && event.ability === "drink") carry(event.avatar, -1);
      if (event.type !== "take") return;
      const { item, generation, avatar } = event;
      const core = stage.servers[server]?.core;
      const spot = game.items[item];
      if (!core || !spot) return;
      const find = findOf(item, generation);
      const earlier = takers.get(find) ?? [];
      if (earlier.includes(avatar) || (earlier.length > 0 && core.authority.pickup !== "client")) {
        fail(find, `was given to avatar ${earlier[0]} and again to avatar ${avatar}`);
      }
      takers.set(find, [...earlier, avatar]);
      if (spot.kind === "potion") carry(avatar, 1);
      if (earlier.length > 0) return;
      generations[item] = generation + 1;
      backTicks[item] = core.settledTick + game.ticks(kindOf(game, spot).returnMs ?? 0) + 1;
    },

    handleClientEvent(actor, event) {
      if (event.type !== "pickup") return;
      const { client } = actor.host.core;
      const { avatar } = client.player;
      const find = findOf(event.item, event.generation);
      if (event.outcome === "confirmed" && client.authority.pickup !== "client") beliefs.add({ actor, avatar, find });
      if (event.outcome !== "revoked") return;
      for (const belief of beliefs) if (belief.actor === actor && belief.find === find) beliefs.delete(belief);
    },

    check({ owned }) {
      const firstRound = stage.match.core.standings.round === 1;
      checkItems(firstRound);
      for (const belief of beliefs) {
        const { actor, avatar, find } = belief;
        if (actor.gone || takers.get(find)?.includes(avatar)) beliefs.delete(belief);
        else suspect(`${find} at avatar ${avatar}`, "is confirmed to the player but was never granted");
      }
      if (!firstRound || game.source !== battle) return;
      for (const { id, vitals } of owned.values()) {
        const due = potions.get(id) ?? 0;
        const carried = battle.stateOf(vitals).potions;
        if (carried !== due) suspect(`avatar ${id}`, `carries ${carried} potions, not ${due}`);
      }
    },
  };
};
