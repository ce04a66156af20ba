import type { Logger } from "@nearfield/driver";
import type { PlayerView, ProxyView, RosterView } from "@nearfield/driver/admin-view";
import type { MatchCore } from "@nearfield/match-core";
import { indexOf } from "@nearfield/protocol";
import { InputError } from "@nearfield/world";
import type { BanList } from "./ban-list.ts";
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
}

/** Decides who joins, shows the owner who is in the world, and carries out mutes, kicks and bans. */
export class Moderation {
  readonly #options: ModerationOptions;
  /** By player key, so that a player who has just disconnected can still be banned. */
  readonly #sources = new Map<string, string>();

  constructor(options: ModerationOptions) {
    this.#options = options;
    options.core.admits = ({ key, ticket }, { proxy, session }, leastTurn) => {
      const turn = options.keyring.tickets.turnOf(ticket, key, indexOf(proxy));
      if (turn === undefined || turn < leastTurn) return "removed";
      const source = options.room.lineTo(indexOf(proxy))?.sourceOf(session);
      if (source === undefined) return turn;
      if (options.bans.has(source)) return "removed";
      this.#sweep();
      this.#sources.set(key, source);
      return turn;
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
  }

  view(): RosterView {
    const { core, room, keyring, bans } = this.#options;
    const players = [...core.players.values()].map(
      ({ avatar, key, profile: { name, team, bot }, score, seat, strikes, muted }): PlayerView => ({
        ...{ avatar, name, team, bot, score, strikes, muted },
        proxy: seat ? indexOf(seat.proxy) : null,
        source: this.#sources.get(key) ?? null,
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
        };
      });
    return { proxies: proxies.sort((a, b) => a.id - b.id), players, bans: bans.all };
  }

  /** A ban removes everyone who plays from the same source. */
  async sanction(avatar: number, action: "mute" | "unmute" | "kick" | "ban"): Promise<void> {
    const { core, room, bans, log } = this.#options;
    const player = core.players.get(avatar);
    if (!player) throw new InputError("That player has left.");
    if (action === "ban") {
      const source = this.#sources.get(player.key);
      if (source === undefined) throw new InputError("That player's proxy gave no address to ban.");
      await bans.add(player.profile.name, source);
      const banned = [...core.players.values()].filter(({ key }) => this.#sources.get(key) === source);
      for (const other of banned) room.act(() => core.kick(other.avatar, performance.now()));
    } else if (action === "kick") room.act(() => core.kick(avatar, performance.now()));
    else core.mute(avatar, action === "mute");
    log.info({ avatar, action }, "player sanctioned");
  }

  lift(ban: string): Promise<void> {
    return this.#options.bans.lift(ban);
  }

  #sweep(): void {
    const { players } = this.#options.core;
    if (this.#sources.size < players.size + STALE_SOURCES) return;
    const present = new Set([...players.values()].map(({ key }) => key));
    for (const key of this.#sources.keys()) if (!present.has(key)) this.#sources.delete(key);
  }
}
