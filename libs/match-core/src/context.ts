import {
  type Address,
  addressOf,
  type DurableMessage,
  encode,
  type FromMatch,
  fromMatch,
  type Order,
  type Role,
  Room,
  roleOf,
  type Saved,
} from "@nearfield/protocol";
import type { Game } from "@nearfield/rules";
import { Comebacks } from "./comebacks.ts";
import { type Player, Roster } from "./roster.ts";

const STANDINGS_GAP_MS = 500;

/** The state that the parts of the match room share, and the time of the call in hand. */
export class Context {
  readonly game: Game;
  readonly room: Room;
  readonly roster: Roster;
  readonly comebacks: Comebacks;
  /** In a replicated world the proxies are the servers. */
  readonly serverRole: Role;
  nowMs = 0;
  tick = 0;
  standingsDueMs = Number.POSITIVE_INFINITY;
  /** Rises with every change that the board could show. */
  revision = 0;

  constructor(game: Game, saved: Saved | undefined) {
    this.game = game;
    this.serverRole = game.settings.topology === "replicated" ? "proxy" : "server";
    this.room = new Room(saved, (_to, envelope) => encode(fromMatch, envelope));
    this.roster = new Roster(game, this.room.journal);
    this.comebacks = new Comebacks(game, this.room.journal);
  }

  changed(withinMs: number = STANDINGS_GAP_MS): void {
    this.standingsDueMs = Math.min(this.standingsDueMs, this.nowMs + withinMs);
    this.revision++;
  }

  /** For what no successor has to stand by. */
  send(to: Address, message: FromMatch): void {
    this.room.send(to, encode(fromMatch, message));
  }

  announce(to: Address, message: FromMatch): void {
    this.room.announce(to, encode(fromMatch, message));
  }

  broadcast(role: Role, message: FromMatch, how: "send" | "announce" = "announce"): void {
    const bytes = encode(fromMatch, message);
    for (const peer of this.room.connected.keys()) if (roleOf(peer) === role) this.room[how](peer, bytes);
  }

  tellOwner({ server }: Player, durableMessage: DurableMessage): void {
    this.room.durable.send(addressOf(this.serverRole, server), durableMessage);
  }

  order(player: Player, order: Order): void {
    this.tellOwner(player, { type: "order", avatar: player.avatar, order });
  }
}
