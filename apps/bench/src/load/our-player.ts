import { randomUUID } from "node:crypto";
import { type Behaviour, Bot } from "@nearfield/bots";
import { joinWorld } from "@nearfield/client";
import { createLog } from "@nearfield/runtime";
import { openDataChannel } from "./data-channel.ts";
import { Duels, teamOf } from "./duels.ts";
import { ourDuellist } from "./our-duellist.ts";
import type { Troupe } from "./troupe.ts";
import { WatchedBot } from "./watched-bot.ts";

const log = createLog("load", "error");

export interface OurEntry {
  readonly worldUrl: string;
  readonly proxy: number;
  readonly proxyUrl: string;
  readonly localAddress: string;
  readonly mind: Behaviour | Duels;
  /** It connects again after it has lost its connection. */
  readonly counts: { losses: number; attacks: number };
}

/** A whole client core, with a ticket, over WebRTC. Resolves once it plays. */
export function joinOurs(troupe: Troupe, index: number, entry: OurEntry): Promise<void> {
  const { game } = troupe;
  const joined = Promise.withResolvers<void>();
  const { mind } = entry;
  const behaviour = mind instanceof Duels ? ourDuellist(mind, () => ({ watched, client: bot.client })) : mind;
  const watched: WatchedBot = new WatchedBot(troupe, index, behaviour);
  const bot: Bot = new Bot(game, {
    key: randomUUID(),
    index,
    seed: game.settings.seed,
    behaviour: watched.behaviour,
    join: mind instanceof Duels ? { className: "warrior", team: teamOf(index) } : {},
    onEvent(event) {
      if (event.type === "joined") joined.resolve();
      else if (event.type === "lost") entry.counts.losses++;
      else if (event.type === "attack" && event.avatar === watched.avatar) entry.counts.attacks++;
      else if (event.type === "hit") troupe.watch.held(watched.avatar, event, performance.now());
      else if (event.type === "revoked" && !event.fatal) troupe.watch.revoked(watched.avatar, event);
    },
  });
  watched.follow(bot.client);
  const stay = joinWorld({
    worldUrl: entry.worldUrl,
    client: bot.client,
    core: bot,
    log,
    choose: (proxies) => proxies.filter(({ id }) => id === entry.proxy),
    open: (door) => openDataChannel({ ...door, url: entry.proxyUrl }, entry.localAddress),
  });
  void stay.ended.then((ending) => joined.reject(new Error(`a player was turned away: ${ending}`)));
  return joined.promise;
}
