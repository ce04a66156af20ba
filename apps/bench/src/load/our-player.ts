import type { Behaviour } from "@nearfield/bots";
import { type Crowd, type Member, onlyAt } from "@nearfield/crowd/crowd";
import { openDataChannel } from "./data-channel.ts";
import { Duels, teamOf } from "./duels.ts";
import type { LoadContext } from "./load-context.ts";
import { ourDuellist } from "./our-duellist.ts";
import { WatchedBot } from "./watched-bot.ts";

export interface OurEntry {
  readonly crowd: Crowd;
  readonly proxy: number;
  readonly proxyUrl: string;
  readonly localAddress: string;
  readonly mind: Behaviour | Duels;
  /** It connects again after it has lost its connection. */
  readonly counts: { losses: number; attacks: number };
}

/** A whole client core, with a ticket, over WebRTC. Resolves once it plays. */
export function joinOurs(context: LoadContext, index: number, entry: OurEntry): Promise<void> {
  const joined = Promise.withResolvers<void>();
  const { mind } = entry;
  const behaviour = mind instanceof Duels ? ourDuellist(mind, () => ({ watched, client: bot.client })) : mind;
  const watched: WatchedBot = new WatchedBot(context, index, behaviour);
  const bot: Member = entry.crowd.addBot({
    index,
    choose: onlyAt(entry.proxy),
    open: (endpoint) => openDataChannel({ ...endpoint, url: entry.proxyUrl }, entry.localAddress),
    behaviour: watched.behaviour,
    join: mind instanceof Duels ? { className: "warrior", team: teamOf(index) } : {},
    onEvent(event) {
      if (event.type === "joined") joined.resolve();
      else if (event.type === "lost") entry.counts.losses++;
      else if (event.type === "attack" && event.avatar === watched.avatar) entry.counts.attacks++;
      else if (event.type === "hit") context.watch.held(watched.avatar, event, performance.now());
      else if (event.type === "revoked" && !event.fatal) context.watch.revoked(watched.avatar, event);
    },
  });
  watched.follow(bot.client);
  void bot.session.ended.then((ending) => joined.reject(new Error(`a player was turned away: ${ending}`)));
  return joined.promise;
}
