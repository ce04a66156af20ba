import { type Address, type Case, type DurableMessage, indexOf, type Join, type Refusal } from "@nearfield/protocol";
import { type Offence, STRIKES_TO_DISTRUST, STRIKES_TO_REMOVE } from "@nearfield/rules";
import type { Context } from "./context.ts";
import { Reputation, type Repute } from "./reputation.ts";
import type { Player, ProxySession } from "./roster.ts";
import { SpentPasses } from "./spent-passes.ts";

/** How long an avatar waits for its player. */
const AWAY_MS = 30_000;
/** How long a match room that has taken over gives the proxies to bring their players back. */
const RETURN_MS = 4000;

/**
 * Gives a refusal, or the join's pass: a whole number that is kept with the player. At its next join `least` is that
 * number while the avatar lasts, since a proxy repeats its players' joins, and one more after that.
 */
export type Admits = (join: Join, attachment: ProxySession, least: number) => number | Refusal;

function reputeOf({ key, strikes, muted }: Player, expelled = false): Repute {
  return { key, strikes, muted, expelled };
}

/** Players coming, going and being sent away. */
export class Admissions {
  private readonly context: Context;
  private readonly reputation: Reputation;
  private readonly spentPasses: SpentPasses;
  private readonly away = new Set<Player>();
  /** Those who were playing when the room's last holder ended, and have not been brought back. */
  private readonly expected: Set<Player>;
  private expectedUntilMs: number | undefined;

  constructor(context: Context, reputation: Uint8Array | undefined) {
    this.context = context;
    this.reputation = new Reputation(context.room.journal, reputation);
    this.spentPasses = new SpentPasses(context.room.journal);
    this.expected = new Set(context.roster.players.values());
  }

  packReputation(): Uint8Array {
    return this.reputation.pack([...this.context.roster.players.values()].map((player) => reputeOf(player)));
  }

  leastPassOf(key: string): number {
    return this.context.roster.withKey(key)?.pass ?? this.spentPasses.of(key) + 1;
  }

  admit(attachment: ProxySession, join: Join, admits: Admits): void {
    const { context } = this;
    const { roster } = context;
    const { proxy, session } = attachment;
    const home = indexOf(proxy);
    const pass = this.reputation.of(join.key)?.expelled
      ? "removed"
      : admits(join, attachment, this.leastPassOf(join.key));
    if (typeof pass === "string") {
      context.announce(proxy, { type: "refused", session, reason: pass });
      return;
    }
    const last = roster.withKey(join.key);
    const known = last?.choice === (join.choice ?? 0) ? last : undefined;
    if (context.room.swamped || (!last && !this.makeRoom(join))) {
      context.send(proxy, { type: "refused", session, reason: "full" });
      return;
    }
    const old = last?.attachment;
    if (old && (old.proxy !== proxy || old.session !== session))
      context.announce(old.proxy, { type: "evict", session: old.session });
    // It has chosen anew, and its farewell was lost or is still on the way.
    if (last && !known) this.remove(last);
    const player = known ?? roster.add(join, this.reputation.of(join.key), home);
    const { avatar, ownerEpoch, region, score, profile } = player;
    player.pass = pass;
    roster.attach(player, attachment);
    if (known) context.order(player, { type: "rehome", proxy: home, number: player.attachCount });
    else {
      const comeback = context.comebacks.of(player);
      context.tellOwner(player, { type: "spawn", avatar, home, ownerEpoch, profile, comeback });
    }
    this.stopWaitingFor(player);
    if (player.strikes.length >= STRIKES_TO_DISTRUST) context.announce(proxy, { type: "distrust", session });
    context.announce(proxy, { type: "admitted", session, avatar, ownerEpoch, region, score });
    context.changed();
  }

  strike(player: Player, offence: Offence): void {
    const strikes = player.strikes.push(offence);
    const { attachment } = player;
    this.context.roster.save(player);
    if (attachment && strikes === STRIKES_TO_DISTRUST)
      this.context.announce(attachment.proxy, { type: "distrust", session: attachment.session });
    if (strikes >= STRIKES_TO_REMOVE) this.dismiss(player, true);
  }

  /** The key of a player who is `expelled` is refused from then on. */
  dismiss(player: Player, expelled: boolean): void {
    const { attachment } = player;
    if (attachment)
      this.context.announce(attachment.proxy, { type: "refused", session: attachment.session, reason: "removed" });
    this.remove(player, expelled);
  }

  detach(player: Player): void {
    const { context } = this;
    context.roster.attach(player, undefined);
    context.order(player, { type: "away", number: player.attachCount });
    player.awaySinceMs = context.nowMs;
    this.away.add(player);
    context.changed();
  }

  remove(player: Player, expelled = false): void {
    const { context } = this;
    context.order(player, { type: "remove" });
    context.roster.remove(player);
    context.comebacks.handleLeave(player, context.tick);
    this.reputation.keep(reputeOf(player, expelled));
    this.spentPasses.keep(player.key, player.pass);
    this.stopWaitingFor(player);
    context.changed();
  }

  /** A removed avatar has gone. Its player may be waiting in the next one already. */
  handleLeft({ avatar, comeback: fate, lingers }: Case<DurableMessage, "left">): void {
    const { context } = this;
    const key = context.comebacks.handleFate(avatar, fate, lingers);
    const player = key === undefined ? undefined : context.roster.withKey(key);
    const comeback = player && context.comebacks.of(player);
    if (player && comeback) context.order(player, { type: "comeback", comeback });
  }

  handleDisconnect(proxy: Address): void {
    for (const player of this.context.roster.players.values())
      if (player.attachment?.proxy === proxy) this.detach(player);
  }

  sweep(): void {
    const { nowMs } = this.context;
    this.expectedUntilMs ??= nowMs + RETURN_MS;
    if (nowMs > this.expectedUntilMs) {
      for (const player of this.expected) this.detach(player);
      this.expected.clear();
    }
    for (const player of this.away) if (nowMs - player.awaySinceMs > AWAY_MS) this.remove(player);
  }

  private stopWaitingFor(player: Player): void {
    this.away.delete(player);
    this.expected.delete(player);
  }

  /** In a full world a bot gives its place to a person. */
  private makeRoom(join: Join): boolean {
    const { roster, game } = this.context;
    if (roster.players.size < game.settings.maxPlayers) return true;
    const bot = join.bot ? undefined : roster.players.values().find(({ profile }) => profile.bot);
    if (bot) this.dismiss(bot, false);
    return bot !== undefined;
  }
}
