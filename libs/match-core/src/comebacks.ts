import {
  bool,
  byte,
  type Comeback,
  type Journal,
  type JournalTable,
  list,
  state,
  struct,
  uint,
  type ValueOf,
} from "@nearfield/protocol";
import type { Game } from "@nearfield/rules";
import type { Player } from "./roster.ts";

const KEPT_LIMIT = 10_000;
/** How long the next avatar waits for word of the last one, which may be dying slowly in a fight. */
const UNKNOWN_FATE_MS = 8000;
/** An avatar that has lingered this long was lost with its server. */
const LOST_MS = 60_000;
const LEAVINGS_LIMIT = 4;

/** An avatar that was given up, as its server last told of it. `sinceTick` is final once it no longer `lingers`. */
const leaving = struct({ avatar: uint, leftTick: uint, lingers: bool, sinceTick: uint, state, classIndex: byte });
const leavings = list(leaving, LEAVINGS_LIMIT);
type Leaving = ValueOf<typeof leaving>;

/** What players who left this round take into their next avatar: their wounds, and the wait for a respawn. */
export class Comebacks {
  /** By key, oldest first: the last avatar, and any before it that were still in a fight then. */
  private readonly byKey: Map<string, readonly Leaving[]>;
  private readonly keys = new Map<number, string>();
  private readonly game: Game;
  private readonly table: JournalTable<readonly Leaving[]>;

  constructor(game: Game, journal: Journal) {
    this.game = game;
    this.table = journal.table("departure", leavings);
    this.byKey = new Map(this.table.saved());
    for (const [key, all] of this.byKey) for (const { avatar } of all) this.keys.set(avatar, key);
  }

  handleLeave({ key, avatar, profile }: Player, tick: number): void {
    const { game } = this;
    if (!game.rules.inherit) return;
    const { classIndex } = profile;
    const state = game.rules.spawnState(avatar, classIndex, undefined);
    const sinceTick = tick + game.ticks(UNKNOWN_FATE_MS);
    const open = (this.byKey.get(key) ?? []).filter((old) => old.lingers && tick < old.leftTick + game.ticks(LOST_MS));
    const last = { avatar, leftTick: tick, lingers: true, sinceTick, state, classIndex };
    this.keep(key, [...open.slice(0, LEAVINGS_LIMIT - 1), last]);
    if (this.byKey.size > KEPT_LIMIT) this.keep(this.byKey.keys().next().value as string, []);
  }

  /** Returns the key of the player whose avatar it was, if that still matters. */
  handleFate(avatar: number, { sinceTick, state }: Comeback, lingers: boolean): string | undefined {
    const key = this.keys.get(avatar);
    if (key === undefined) return undefined;
    const told = (old: Leaving): Leaving => (lingers ? { ...old, state } : { ...old, state, sinceTick, lingers });
    this.keep(
      key,
      (this.byKey.get(key) ?? []).map((old) => (old.avatar === avatar ? told(old) : old)),
    );
    return key;
  }

  /** The longest wait, and what each of them leaves. */
  of({ key, avatar, profile: { classIndex } }: Player): Comeback | undefined {
    const { inherit, spawnState } = this.game.rules;
    const all = this.byKey.get(key);
    if (!all || !inherit) return undefined;
    const whole = spawnState(avatar, classIndex, undefined);
    const state = all.reduce((state, old) => inherit(state, classIndex, old.state, old.classIndex), whole);
    return { sinceTick: Math.max(...all.map(({ sinceTick }) => sinceTick)), state };
  }

  /** A new round heals everyone. */
  clear(): void {
    for (const key of this.byKey.keys()) this.keep(key, []);
  }

  private keep(key: string, all: readonly Leaving[]): void {
    for (const { avatar } of this.byKey.get(key) ?? []) this.keys.delete(avatar);
    this.byKey.delete(key);
    if (all.length > 0) this.byKey.set(key, all);
    for (const { avatar } of all) this.keys.set(avatar, key);
    this.table.note(key, () => this.byKey.get(key));
  }
}
