import {
  type Comeback,
  comeback,
  type Journal,
  optional,
  profile,
  type Shelf,
  struct,
  uint,
  type ValueOf,
} from "@nearfield/protocol";
import { CLASSES, type ClassName, type Game } from "@nearfield/rules";
import type { Player } from "./roster.ts";

const KEPT_LIMIT = 10_000;
/** How long the next avatar waits for word of the last one, which may be dying slowly in a fight. */
const UNKNOWN_FATE_MS = 8000;

/** A player's last avatar. Its `fate` comes from its server, once it is gone. */
const departure = struct({ avatar: uint, profile, leftTick: uint, fate: optional(comeback) });
type Departure = ValueOf<typeof departure>;

/** What players who left this battle take into their next avatar: their wounds, and the wait for a respawn. */
export class Comebacks {
  /** By key, oldest first. */
  private readonly departures: Map<string, Departure>;
  private readonly awaited = new Map<number, string>();
  private readonly game: Game;
  private readonly shelf: Shelf<Departure>;

  constructor(game: Game, journal: Journal) {
    this.game = game;
    this.shelf = journal.shelf("departure", departure);
    this.departures = new Map(this.shelf.saved());
    for (const [key, { avatar, fate }] of this.departures) if (!fate) this.awaited.set(avatar, key);
  }

  handleLeave({ key, avatar, profile }: Player, tick: number): void {
    if (this.game.settings.rules !== "battle") return;
    const last = this.departures.get(key);
    // This avatar has only waited for word of the one before, which is still what counts.
    if (last && !last.fate && tick < last.leftTick + this.game.ticks(UNKNOWN_FATE_MS)) return;
    this.forget(key);
    this.keep(key, { avatar, profile, leftTick: tick, fate: undefined });
    this.awaited.set(avatar, key);
    if (this.departures.size > KEPT_LIMIT) this.forget(this.departures.keys().next().value as string);
  }

  /** Returns the key of the player whose avatar it was, if that still matters. */
  handleFate(avatar: number, fate: Comeback): string | undefined {
    const key = this.awaited.get(avatar);
    this.awaited.delete(avatar);
    if (key !== undefined) this.keep(key, { ...(this.departures.get(key) as Departure), fate });
    return key;
  }

  /** Another class is wounded by the same share. */
  of(key: string, className: ClassName): Comeback | undefined {
    const last = this.departures.get(key);
    if (!last) return undefined;
    const { health } = CLASSES[className];
    if (!last.fate) return { sinceTick: last.leftTick + this.game.ticks(UNKNOWN_FATE_MS), health };
    const scaled = Math.floor((last.fate.health * health) / CLASSES[last.profile.className].health);
    return { sinceTick: last.fate.sinceTick, health: Math.min(health, Math.max(1, scaled)) };
  }

  /** A new round heals everyone. */
  clear(): void {
    for (const key of this.departures.keys()) this.forget(key);
  }

  private keep(key: string, entry: Departure): void {
    this.departures.set(key, entry);
    this.shelf.note(key, () => this.departures.get(key));
  }

  private forget(key: string): void {
    const last = this.departures.get(key);
    if (!last) return;
    this.awaited.delete(last.avatar);
    this.departures.delete(key);
    this.shelf.note(key, () => this.departures.get(key));
  }
}
