import type { Behaviour } from "@nearfield/bots";
import type { ClientCore } from "@nearfield/client-core";
import { canBeHurt } from "@nearfield/rules";
import type { Duels } from "./duels.ts";
import type { WatchedBot } from "./watched-bot.ts";

/** A bot's mind for a duel. `bot` is asked when the mind first thinks, by which time both exist. */
export function ourDuellist(duels: Duels, bot: () => { watched: WatchedBot; client: ClientCore }): Behaviour {
  return ({ game, index, controls }) => {
    const tickAt = (nowMs: number): number => bot().client.player.tickAt(bot().client.matchMs(nowMs));
    const think = duels.enter(index, {
      get avatar() {
        return bot().watched.avatar;
      },
      placeOf: (avatar, nowMs) => bot().watched.placeOf(avatar, nowMs),
      canFight(nowMs) {
        const { self } = bot().client.player;
        return self !== undefined && canBeHurt(game, self.vitals, tickAt(nowMs));
      },
      walkTo: ({ x, y }, nowMs) => controls.walkTo(x, y, nowMs),
      attack({ x, y }, nowMs) {
        controls.attack(x, y, nowMs);
        return tickAt(nowMs);
      },
    });
    return ({ nowMs }) => think(nowMs);
  };
}
