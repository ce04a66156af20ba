import { type Address, type Case, indexOf, type Letter, type Member } from "@nearfield/protocol";
import type { Context } from "./context.ts";
import type { Player } from "./roster.ts";

/** More than the handoffs that the match room may not have heard of, so that the heir outranks any other owner. */
const TENURE_SKIP = 64;
/** A newer replica may not have heard of every avatar yet. */
const SEASONED_MS = 5000;

/** The proxies of a replicated world, each of which is also a server, and what becomes of one that fails (Rokkatan §4.4). */
export class Replicas {
  members: readonly Member[] = [];
  private readonly context: Context;
  private readonly joinedMs = new Map<number, number>();
  private readonly deathTicks = new WeakMap<Player, number>();
  private incarnations = 0;

  constructor(context: Context) {
    this.context = context;
  }

  join(proxy: Address): void {
    this.joinedMs.set(indexOf(proxy), this.context.nowMs);
    this.publish([...this.members, { proxy: indexOf(proxy), incarnation: ++this.incarnations }]);
  }

  handleDeath({ avatar, tick }: Case<Letter, "died">): void {
    const player = this.context.roster.players.get(avatar);
    if (player) this.deathTicks.set(player, Math.max(tick, this.deathTicks.get(player) ?? 0));
  }

  /** Deals its avatars out to the others, who hold shadows of them. Returns those for which there is no heir. */
  leave(proxy: Address): Player[] {
    const { context } = this;
    const gone = indexOf(proxy);
    if (!this.members.some((member) => member.proxy === gone)) return [];
    this.publish(this.members.filter((member) => member.proxy !== gone));
    const unread = context.room.post.recall(proxy);
    // One that was seated there may have been handed over, although no word of that has come.
    const orphans = [...context.roster.players.values()].filter(
      ({ server, seat }) => server === gone || seat?.proxy === proxy,
    );
    if (this.members.length === 0) return orphans;
    const seasoned = this.members.filter(
      (member) => context.nowMs - (this.joinedMs.get(member.proxy) ?? 0) > SEASONED_MS,
    );
    const heirs = seasoned.length > 0 ? seasoned : this.members.slice(0, 1);
    for (const player of orphans) {
      const { avatar, profile, seat, seating: number } = player;
      const home = indexOf(seat?.proxy ?? proxy);
      if (player.server === gone) player.server = heirs[avatar % heirs.length]?.proxy ?? gone;
      player.tenure += TENURE_SKIP;
      const sinceTick = this.deathTicks.get(player);
      const comeback = sinceTick === undefined ? undefined : { sinceTick, health: 0 };
      context.tellOwner(player, { type: "spawn", avatar, home, tenure: player.tenure, profile, comeback });
      // The heir's shadow may not show the last order that the failed replica read.
      if (!seat) context.order(player, { type: "away", number });
      else if (home !== gone) context.order(player, { type: "rehome", proxy: home, number });
    }
    for (const letter of unread) {
      if (letter.type !== "order") continue;
      const player = context.roster.players.get(letter.avatar);
      if (player) context.order(player, letter.order);
    }
    return [];
  }

  private publish(members: readonly Member[]): void {
    this.members = members;
    this.context.broadcast("proxy", { type: "members", members });
  }
}
