import {
  type Address,
  blames,
  type Case,
  type DurableCore,
  type DurableMessage,
  decodeAll,
  type Envelope,
  type FromMatch,
  indexOf,
  type Journal,
  type JournalTable,
  news,
  type Output,
  RateLimit,
  roleOf,
  type Saved,
  type Standings,
  struct,
  type ToMatch,
  toMatch,
  uint,
  WireError,
} from "@nearfield/protocol";
import { type Authority, authorityOf, BLAME_MS, type Blame, type Game, type Mode } from "@nearfield/rules";
import { Admissions, type Admits } from "./admissions.ts";
import { Context } from "./context.ts";
import { personOf } from "./person.ts";
import { Replicas } from "./replicas.ts";
import type { Player } from "./roster.ts";
import { Scorekeeper } from "./scorekeeper.ts";

/** The match clock starts here, so that looking back from its first tick never goes below zero. */
const CLOCK_START_MS = 20_000;
const POLL_MS = 100;
const SAVE_CLOCK_MS = 1000;
/** Twice what a proxy lets a player say, with room for the lines that a stalled connection has held up. */
const CHAT_PER_S = 1;
const CHAT_BURST = 16;

type ModeMessage = Case<FromMatch, "mode">;

/** A blame that is tied to no match's clock. */
export interface BlameLeft extends Omit<Blame, "untilTick"> {
  readonly leftMs: number;
}

export interface MatchOptions {
  /** With it the match room keeps a journal, and carries on from what is there. */
  readonly saved?: Saved | undefined;
  readonly firstRound?: number | undefined;
  /** That of the match room before, on another map. */
  readonly reputation?: Uint8Array | undefined;
  /** Those of the same room. */
  readonly blames?: readonly BlameLeft[] | undefined;
}

/** The match room: clock, mode, score and who is playing. It is never on the path of movement. */
export class MatchCore implements DurableCore {
  wakeAtMs = Number.NEGATIVE_INFINITY;
  /** Asked at every join, a returning player's included. */
  admits: Admits = () => 0;
  private readonly context: Context;
  private readonly admissions: Admissions;
  private readonly scorekeeper: Scorekeeper;
  private readonly replicas: Replicas | undefined;
  private readonly savedMode: JournalTable<Omit<ModeMessage, "type">>;
  private readonly savedClock: JournalTable<number>;
  private readonly savedBlames: JournalTable<readonly Blame[]>;
  private allBlames: readonly Blame[];
  private readonly chatRates = new WeakMap<Player, RateLimit>();
  private readonly startMs: number;
  private mode: ModeMessage;
  private originMs: number | undefined;
  private clockDueMs = Number.NEGATIVE_INFINITY;

  constructor(game: Game, { saved, firstRound = 1, reputation, blames: carried }: MatchOptions = {}) {
    const { mode, authority } = game.settings;
    this.context = new Context(game, saved);
    const { journal } = this.context.room;
    this.savedMode = journal.table("mode", struct(news.mode));
    this.savedClock = journal.table("clock", uint, { vital: true });
    this.savedBlames = journal.table("blames", blames);
    this.allBlames = this.savedBlames.saved()[0]?.[1] ?? [];
    const lastMs = this.savedClock.saved()[0]?.[1];
    this.startMs = lastMs === undefined ? CLOCK_START_MS : lastMs + Math.max(0, saved?.ageMs ?? 0);
    this.mode = {
      type: "mode",
      mode,
      authority: authorityOf(this.context.game, mode, authority),
      ...this.savedMode.saved()[0]?.[1],
    };
    this.admissions = new Admissions(this.context, lastMs === undefined ? reputation : undefined);
    this.replicas = game.settings.topology === "replicated" ? new Replicas(this.context) : undefined;
    this.scorekeeper = new Scorekeeper(this.context, firstRound, game.ticks(CLOCK_START_MS));
    if (lastMs === undefined && carried?.length) {
      this.setBlames(
        carried.map(({ leftMs, ...blame }) => ({ ...blame, untilTick: game.ticks(CLOCK_START_MS + leftMs) })),
      );
    }
  }

  get players(): ReadonlyMap<number, Player> {
    return this.context.roster.players;
  }

  get authority(): { readonly mode: Mode; readonly authority: Authority } {
    return this.mode;
  }

  /** The proxies that a server has caught in a lie, and that decide nothing for now. */
  get blames(): readonly Blame[] {
    return this.allBlames.filter(({ untilTick }) => untilTick >= this.context.tick);
  }

  get blamesLeft(): BlameLeft[] {
    const { tick, game } = this.context;
    return this.blames.map(({ untilTick, ...blame }) => ({ ...blame, leftMs: (untilTick - tick) * game.tickMs }));
  }

  get damage(): Journal["damage"] {
    return this.context.room.journal.damage;
  }

  get standings(): Standings {
    return this.scorekeeper.standings;
  }

  /** Strikes, mutes and removals, for the match room of the next map. */
  get reputation(): Uint8Array {
    return this.admissions.packReputation();
  }

  /** The clock starts with the first call of any kind. */
  matchMs(nowMs: number): number {
    this.originMs ??= nowMs - this.startMs;
    return nowMs - this.originMs;
  }

  /** Changes the mode, or any cells of its column, in the running match. Leases that are out run their course. */
  setMode(mode: Mode, overrides: Partial<Authority> = {}): void {
    this.mode = { type: "mode", mode, authority: authorityOf(this.context.game, mode, overrides) };
    this.savedMode.note("", () => this.mode);
    this.context.broadcast("proxy", this.mode);
    this.context.broadcast("server", this.mode);
  }

  /** Removes an avatar. Its player keeps its strikes and any mute, should it be admitted again. */
  kick(avatar: number, nowMs: number): void {
    const player = this.players.get(avatar);
    this.setTime(nowMs);
    if (player) this.admissions.dismiss(player, false);
  }

  /** Ends a blame early. Its entry stays, so that a peer that is away now hears of the change when it connects. */
  pardon(proxy: number): void {
    this.setBlames(this.allBlames.map((blame) => (blame.proxy === proxy ? { ...blame, untilTick: 0 } : blame)));
  }

  /** The least that `admits` will be asked for at this key's next join. */
  leastPassOf(key: string): number {
    return this.admissions.leastPassOf(key);
  }

  mute(avatar: number, muted: boolean): void {
    const player = this.players.get(avatar);
    if (!player) return;
    player.muted = muted;
    this.context.roster.save(player);
  }

  connect(peer: Address, nowMs: number): void {
    const { context, scorekeeper, standings } = this;
    this.setTime(nowMs);
    if (context.room.connected.has(peer)) this.disconnect(peer, nowMs);
    context.room.connect(peer);
    context.announce(peer, this.mode);
    if (this.allBlames.length > 0) context.announce(peer, { type: "blames", blames: this.blames });
    if (roleOf(peer) === context.serverRole) context.announce(peer, scorekeeper.roundMessage);
    if (roleOf(peer) === "proxy") context.announce(peer, { type: "standings", standings });
    this.replicas?.join(peer);
  }

  disconnect(peer: Address, nowMs: number): void {
    this.setTime(nowMs);
    this.context.room.disconnect(peer);
    const lost = this.replicas?.leave(peer) ?? [];
    if (this.replicas?.members.length === 0) this.scorekeeper.freeItems();
    this.admissions.handleDisconnect(peer);
    for (const player of lost) this.admissions.remove(player);
    // Nothing that was just said of those can reach the replica that comes in this one's place.
    if (lost.length > 0) this.context.room.durable.recall(peer);
  }

  receive(from: Address, bytes: Uint8Array, nowMs: number): void {
    const { context } = this;
    if (!context.room.connected.has(from)) return;
    this.setTime(nowMs);
    try {
      for (const message of decodeAll(toMatch, bytes)) {
        if (message.type === "ping")
          context.send(from, { ...message, type: "pong", matchMs: Math.round(this.matchMs(nowMs)) });
        else if (message.type === "durableMessage" || message.type === "receipt") this.handleEnvelope(from, message);
        else this.handleProxy(from, message);
      }
    } catch (error) {
      if (!(error instanceof WireError)) throw error;
      this.disconnect(from, nowMs);
      context.room.outbox.close(from, error.message);
    }
  }

  stored(): void {
    this.context.room.journal.handleStored();
  }

  poll(nowMs: number): Output[] {
    const { context } = this;
    const { room } = context;
    this.setTime(nowMs);
    this.scorekeeper.advance(() => this.servers);
    this.admissions.sweep();
    if (nowMs >= context.standingsDueMs && !room.journal.stalled) {
      context.standingsDueMs = Number.POSITIVE_INFINITY;
      context.broadcast("proxy", { type: "standings", standings: this.standings });
    }
    // Every batch has the time, to which a successor adds the age of the last one.
    if (room.journal.pending || nowMs >= this.clockDueMs) {
      this.clockDueMs = nowMs + SAVE_CLOCK_MS;
      this.savedClock.note("", () => Math.round(this.matchMs(context.nowMs)));
    }
    this.wakeAtMs = nowMs + POLL_MS;
    return room.take(nowMs);
  }

  private setTime(nowMs: number): void {
    const { context } = this;
    context.nowMs = nowMs;
    context.tick = Math.floor(this.matchMs(nowMs) / context.game.tickMs);
    this.scorekeeper.watchClock();
  }

  private get servers(): number[] {
    return this.replicas?.members.map(({ proxy }) => proxy) ?? [...Array(this.context.game.settings.servers).keys()];
  }

  private handleProxy(proxy: Address, message: Extract<ToMatch, { session: number }>): void {
    if (roleOf(proxy) !== "proxy") throw new WireError(`${message.type} is not a server's to say`);
    const { context, admissions } = this;
    const { session } = message;
    const player = context.roster.at({ proxy, session });
    if (message.type === "admit") admissions.admit({ proxy, session }, message.join, this.admits);
    else if (message.type === "askBoard") {
      if (context.room.journal.stalled) return;
      context.announce(proxy, { type: "board", session, board: this.scorekeeper.boardFor(player) });
    } else if (player) {
      if ((message.type === "say" || message.type === "mark") && !this.maySpeak(player)) return;
      const { name, team } = player.profile;
      const from = { id: player.avatar, name, team, person: personOf(player.key) };
      if (message.type === "say") context.broadcast("proxy", { type: "chat", from, text: message.text }, "send");
      else if (message.type === "mark") context.broadcast("proxy", { type: "mark", from, at: message.at }, "send");
      else if (message.type === "strike") admissions.strike(player, message.offence);
      else if (message.forGood) admissions.remove(player);
      else admissions.detach(player);
    }
  }

  private maySpeak(player: Player): boolean {
    const rate = this.chatRates.get(player) ?? new RateLimit(CHAT_PER_S, CHAT_BURST);
    this.chatRates.set(player, rate);
    return !player.muted && rate.allow(this.context.nowMs);
  }

  private handleEnvelope(server: Address, envelope: Envelope): void {
    if (roleOf(server) !== this.context.serverRole) throw new WireError(`${envelope.type} is not a proxy's to say`);
    const durableMessage = this.context.room.durable.receive(server, envelope);
    if (durableMessage?.type === "moved" || durableMessage?.type === "order")
      this.handleAvatar(indexOf(server), durableMessage);
    else if (durableMessage?.type === "died") this.replicas?.handleDeath(durableMessage);
    else if (durableMessage?.type === "blame" && !this.replicas) this.blame(durableMessage);
    else if (durableMessage?.type === "left") this.admissions.handleLeft(durableMessage);
    else if (durableMessage && "round" in durableMessage)
      this.scorekeeper.handleResult(indexOf(server), durableMessage);
    else if (durableMessage) throw new WireError(`${durableMessage.type} is not for the match room`);
  }

  private blame({ proxy, offence }: Case<DurableMessage, "blame">): void {
    const { context } = this;
    const untilTick = context.tick + context.game.ticks(BLAME_MS);
    this.setBlames([...this.blames.filter((blame) => blame.proxy !== proxy), { proxy, offence, untilTick }]);
  }

  private setBlames(all: readonly Blame[]): void {
    this.allBlames = all;
    this.savedBlames.note("", () => this.allBlames);
    for (const role of ["proxy", "server"] as const) this.context.broadcast(role, { type: "blames", blames: all });
  }

  private handleAvatar(server: number, durableMessage: Case<DurableMessage, "moved" | "order">): void {
    const { context } = this;
    const player = this.players.get(durableMessage.avatar);
    if (!player) return;
    if (durableMessage.type === "order") context.order(player, durableMessage.order);
    else if (durableMessage.ownerEpoch > player.ownerEpoch) {
      player.ownerEpoch = durableMessage.ownerEpoch;
      player.server = server;
      player.region = durableMessage.region;
      context.roster.save(player);
      if (player.attachment) context.announce(player.attachment.proxy, durableMessage);
    }
  }
}
