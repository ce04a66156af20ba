import { type Address, type Case, type Comeback, type DurableMessage, indexOf, type Member } from "@nearfield/protocol";
import type { Context } from "./context.ts";
import type { Player } from "./roster.ts";

/** More than the handoffs that the match room may not have heard of, so that the heir outranks any other owner. */
const OWNER_EPOCH_SKIP = 64;
/** A newer replica may not have heard of every avatar yet. */
const SEASONED_MS = 5000;

/**
 * The proxies of a replicated world, each of which is also a server, and what becomes of one that fails (Rokkatan
 * §4.4).
 */
export class Replicas {
  members: readonly Member[] = [];
  private readonly context: Context;
  private readonly joinedMs = new Map<number, number>();
  private readonly deaths = new WeakMap<Player, Comeback>();
  private incarnations = 0;

  constructor(context: Context) {
    this.context = context;
  }

  join(proxy: Address): void {
    this.joinedMs.set(indexOf(proxy), this.context.nowMs);
    this.publish([...this.members, { proxy: indexOf(proxy), incarnation: ++this.incarnations }]);
  }

  handleDeath({ avatar, comeback }: Case<DurableMessage, "died">): void {
    const player = this.context.roster.players.get(avatar);
    if (player && comeback.sinceTick >= (this.deaths.get(player)?.sinceTick ?? 0)) this.deaths.set(player, comeback);
  }

  /** Deals its avatars out to the others, who hold shadows of them. Returns those for which there is no heir. */
  leave(proxy: Address): Player[] {
    const { context } = this;
    const gone = indexOf(proxy);
    if (!this.members.some((member) => member.proxy === gone)) return [];
    this.publish(this.members.filter((member) => member.proxy !== gone));
    const unread = context.room.durable.recall(proxy);
    // One that was attached there may have been handed over, although no word of that has come.
    const orphans = [...context.roster.players.values()].filter(
      ({ server, attachment }) => server === gone || attachment?.proxy === proxy,
    );
    if (this.members.length === 0) return orphans;
    const seasoned = this.members.filter(
      (member) => context.nowMs - (this.joinedMs.get(member.proxy) ?? 0) > SEASONED_MS,
    );
    const heirs = seasoned.length > 0 ? seasoned : this.members.slice(0, 1);
    for (const player of orphans) {
      const { avatar, profile, attachment, attachCount: number } = player;
      const home = indexOf(attachment?.proxy ?? proxy);
      if (player.server === gone) player.server = heirs[avatar % heirs.length]?.proxy ?? gone;
      player.ownerEpoch += OWNER_EPOCH_SKIP;
      const comeback = this.deaths.get(player);
      context.tellOwner(player, { type: "spawn", avatar, home, ownerEpoch: player.ownerEpoch, profile, comeback });
      // The heir's shadow may not show the last order that the failed replica read.
      if (!attachment) context.order(player, { type: "away", number });
      else if (home !== gone) context.order(player, { type: "rehome", proxy: home, number });
    }
    for (const durableMessage of unread) {
      if (durableMessage.type !== "order") continue;
      const player = context.roster.players.get(durableMessage.avatar);
      if (player) context.order(player, durableMessage.order);
    }
    return [];
  }

  private publish(members: readonly Member[]): void {
    this.members = members;
    this.context.broadcast("proxy", { type: "members", members });
  }
}
