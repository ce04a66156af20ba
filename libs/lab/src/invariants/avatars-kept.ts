import type { Actor } from "../stage.ts";
import type { Invariant } from "./invariant.ts";

/** The match room keeps an avatar for 30 s after its proxy has given the player up. */
const KEPT_MS = 25_000;

/** Every player has exactly one avatar, keeps it through an outage, and it never stands in a wall. */
export const avatarsKept: Invariant = (stage, { fail, suspect }) => {
  const outages = new Map<Actor, { readonly avatar: number; readonly sinceMs: number }>();
  return {
    check({ owned }) {
      const { players } = stage.match.core;
      const keys = new Map<string, number>();
      for (const { avatar, key } of players.values()) {
        if (!owned.has(avatar)) suspect(`avatar ${avatar}`, "is on no server");
        if (keys.has(key)) fail(`avatar ${avatar}`, `belongs to the same player as avatar ${keys.get(key)}`);
        keys.set(key, avatar);
      }
      for (const { id, x, y, owner, leavesTick } of owned.values()) {
        const lingers = leavesTick * stage.game.tickMs > stage.matchMs;
        if (!players.has(id) && !lingers) suspect(`avatar ${id}`, `is on server ${owner} but has no player`);
        if (!stage.game.walls.fits(x, y)) fail(`avatar ${id}`, `stands in a wall at ${x}, ${y}`);
      }
    },

    handleClientEvent(actor, event) {
      const { avatar } = actor.host.core.client.player;
      const { nowMs } = stage.network;
      const outage = outages.get(actor);
      if (event.type === "lost" && avatar !== 0 && !outage) outages.set(actor, { avatar, sinceMs: nowMs });
      if (event.type !== "joined" || !outage) return;
      outages.delete(actor);
      if (avatar !== outage.avatar && nowMs - outage.sinceMs < KEPT_MS) {
        fail(`avatar ${outage.avatar}`, `was lost in an outage, and its player came back as avatar ${avatar}`);
      }
    },
  };
};
