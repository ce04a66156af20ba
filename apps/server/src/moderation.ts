import type { PlayerView, ProxyView, RosterView } from "@nearfield/control/admin-view";
import type { MatchCore } from "@nearfield/match-core";
import { indexOf } from "@nearfield/protocol";
import { isForwarded, type Logger, sourceOf } from "@nearfield/runtime";
import { InputError } from "@nearfield/world";
import type { BanList } from "./ban-list.ts";
import { BlameWatch } from "./blame-watch.ts";
import type { Keyring } from "./keyring.ts";
import type { MatchRoom } from "./match-room.ts";

/** How many sources of players who have gone may pile up before they are swept. */
const STALE_SOURCES = 1000;

export interface ModerationOptions {
  readonly core: MatchCore;
  readonly room: MatchRoom;
  readonly keyring: Keyring;
  readonly bans: BanList;
  readonly log: Logger;
  /** The id of this run of the world. */
  readonly world: string;
  isForwarder(address: string): boolean;
}

/** Decides who joins, shows the owner who is in the world, and carries out mutes, kicks and bans. */
export class Moderation {
  readonly #options: ModerationOptions;
  readonly #blames: BlameWatch;
  /** As the world itself saw them. By player key, so that a player who has just disconnected can still be banned. */
  readonly #origins = new Map<string, { readonly source: string; readonly forwarded: boolean }>();

  constructor(options: ModerationOptions) {
    this.#options = options;
    this.#blames = new BlameWatch(options);
    options.core.admits = ({ key, ticket }, { proxy }, leastTurn) => {
      const turn = options.keyring.tickets.turnOf(options.world, ticket, key, indexOf(proxy));
      if (turn === undefined) return "removed";
      const { number, address } = turn;
      if (number < leastTurn) return "stale";
      if (address === "") return number;
      const source = sourceOf(address);
      if (options.bans.has(source)) return "removed";
      this.#sweep();
      this.#origins.set(key, { source, forwarded: isForwarded(address) || options.isForwarder(address) });
      return number;
    };
  }

  /** Has every proxy end its links to revoked peers and to banned addresses. Call it a few times a second. */
  enforce(): void {
    const { room, keyring, bans } = this.#options;
    const roll = keyring.proxies.filter(({ revoked }) => revoked === null).map(({ id, serial }) => ({ id, serial }));
    const banned = new Set(bans.all.map(({ source }) => source));
    for (const line of room.lines) {
      line.tellRoll(roll);
      if (banned.size > 0) line.dismissFrom(banned);
    }
    this.#blames.look();
  }

  view(): RosterView {
    const { core, room, keyring, bans } = this.#options;
    const players = [...core.players.values()].map(
      ({ avatar, key, profile: { name, team, bot }, score, attachment, strikes, muted }): PlayerView => ({
        ...{ avatar, name, team, bot, score, strikes, muted },
        proxy: attachment ? indexOf(attachment.proxy) : null,
        source: this.#origins.get(key)?.source ?? null,
        forwarded: this.#origins.get(key)?.forwarded ?? false,
      }),
    );
    const proxies = keyring.proxies
      .filter(({ revoked }) => revoked === null)
      .map(({ id, name }): ProxyView => {
        const line = room.lineTo(id);
        const present = line?.draining ? "draining" : "listed";
        return {
          id,
          name,
          state: line ? present : "away",
          players: players.filter(({ proxy }) => proxy === id).length,
          relayedSockets: line?.relayedSockets ?? 0,
          blame: this.#blames.viewOf(id),
        };
      });
    return { proxies: proxies.sort((a, b) => a.id - b.id), players, bans: bans.all };
  }

  sanction(avatar: number, action: "mute" | "unmute" | "kick"): void {
    const { core, room, log } = this.#options;
    this.#playerOf(avatar);
    if (action === "kick") room.act(() => core.kick(avatar, performance.now()));
    else core.mute(avatar, action === "mute");
    log.info({ avatar, action }, "player sanctioned");
  }

  /** Removes everyone who plays from the same source, and resolves with their number. */
  async ban(avatar: number, minutes: number | undefined): Promise<number> {
    const { core, room, bans, log } = this.#options;
    const player = this.#playerOf(avatar);
    const origin = this.#origins.get(player.key);
    if (!origin) throw new InputError("The world knows no address of that player to ban.");
    const { source } = origin;
    if (origin.forwarded) {
      throw new InputError(
        `${source} is the address of this machine or of a forwarder, so a ban would keep out everyone who comes that way. ` +
          "Kick or mute instead, or name the reverse proxy with --trust-proxy.",
      );
    }
    await bans.add(player.profile.name, source, minutes);
    const banned = [...core.players.values()].filter(({ key }) => this.#origins.get(key)?.source === source);
    for (const other of banned) room.act(() => core.kick(other.avatar, performance.now()));
    log.info({ avatar, action: "ban", minutes, removed: banned.length }, "player sanctioned");
    return banned.length;
  }

  lift(ban: string): Promise<void> {
    return this.#options.bans.lift(ban);
  }

  #playerOf(avatar: number) {
    const player = this.#options.core.players.get(avatar);
    if (!player) throw new InputError("That player has left.");
    return player;
  }

  #sweep(): void {
    const { players } = this.#options.core;
    if (this.#origins.size < players.size + STALE_SOURCES) return;
    const present = new Set([...players.values()].map(({ key }) => key));
    for (const key of this.#origins.keys()) if (!present.has(key)) this.#origins.delete(key);
  }
}
