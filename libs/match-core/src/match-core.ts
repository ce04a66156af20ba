import {
  type Address,
  addressOf,
  type BoardRow,
  type Core,
  decodeAll,
  type Errand,
  encode,
  type FromMatch,
  fromMatch,
  indexOf,
  type Join,
  Outbox,
  type Output,
  type Role,
  roleOf,
  type Standings,
  type ToMatch,
  toMatch,
  WireError,
} from "@nearfield/protocol";
import {
  type Authority,
  authorityOf,
  type Game,
  ITEMS,
  KILL_POINTS,
  type Mode,
  type Offence,
  STRIKES_TO_DISTRUST,
  STRIKES_TO_REMOVE,
} from "@nearfield/rules";
import { boardFor, leadingRows } from "./board.ts";
import { type Player, Roster, type Seat } from "./roster.ts";
import { Round } from "./round.ts";

/** The match clock starts here, so that looking back from its first tick never goes below zero. */
export const CLOCK_START_MS = 20_000;
/** How long an avatar waits for its player. */
const AWAY_MS = 30_000;
const EXPELLED_LIMIT = 10_000;
const POLL_MS = 100;
const STANDINGS_GAP_MS = 500;

/** The match room: clock, mode, score and who is playing. It is never on the path of movement. */
export class MatchCore implements Core {
  wakeAtMs = Number.NEGATIVE_INFINITY;
  /** Asked at every join, a returning player's included. */
  admits: (join: Join, seat: Seat) => boolean = () => true;
  private readonly game: Game;
  private readonly roster: Roster;
  private readonly outbox = new Outbox();
  private readonly connected = new Set<Address>();
  private readonly expelled = new Set<string>();
  private readonly away = new Set<Player>();
  private mode: { readonly type: "mode"; readonly mode: Mode; readonly authority: Authority };
  private round: Round;
  private originMs: number | undefined;
  private standingsDueMs = Number.POSITIVE_INFINITY;
  private leading: readonly BoardRow[] | undefined;

  constructor(game: Game) {
    this.game = game;
    this.roster = new Roster(game);
    this.mode = {
      type: "mode",
      mode: game.settings.mode,
      authority: authorityOf(game.settings.mode, game.settings.authority),
    };
    this.round = new Round(game, 1, game.ticks(CLOCK_START_MS));
  }

  get players(): ReadonlyMap<number, Player> {
    return this.roster.players;
  }

  get authority(): { readonly mode: Mode; readonly authority: Authority } {
    return this.mode;
  }

  get standings(): Standings {
    const { number: round, over, endTick, nextRoundTick, scores, flags } = this.round;
    let people = 0;
    let bots = 0;
    for (const { seat, profile } of this.roster.players.values()) {
      if (seat && profile.bot) bots++;
      else if (seat) people++;
    }
    return {
      round,
      over,
      endTick: over ? nextRoundTick : endTick,
      people,
      bots,
      scores: [...scores],
      flags: [...flags],
    };
  }

  /** The clock starts with the first call of any kind. */
  matchMs(nowMs: number): number {
    this.originMs ??= nowMs - CLOCK_START_MS;
    return nowMs - this.originMs;
  }

  /** Changes the mode, or any cells of its column, in the running match. Leases that are out run their course. */
  setMode(mode: Mode, overrides: Partial<Authority> = {}): void {
    this.mode = { type: "mode", mode, authority: authorityOf(mode, overrides) };
    this.broadcast("proxy", this.mode);
    this.broadcast("server", this.mode);
  }

  /** Removes a player, whose key is then refused. */
  expel(avatar: number, nowMs: number): void {
    const player = this.roster.players.get(avatar);
    if (!player) return;
    this.expelled.add(player.key);
    if (this.expelled.size > EXPELLED_LIMIT) this.expelled.delete(this.expelled.values().next().value as string);
    this.dismiss(player, nowMs);
  }

  mute(avatar: number, muted: boolean): void {
    const player = this.roster.players.get(avatar);
    if (player) player.muted = muted;
  }

  connect(peer: Address): void {
    this.connected.add(peer);
    this.send(peer, this.mode);
    this.send(peer, roleOf(peer) === "server" ? this.roundMessage() : { type: "standings", standings: this.standings });
  }

  disconnect(peer: Address, nowMs: number): void {
    this.connected.delete(peer);
    this.outbox.forget(peer);
    for (const player of this.roster.players.values()) if (player.seat?.proxy === peer) this.unseat(player, nowMs);
  }

  receive(from: Address, bytes: Uint8Array, nowMs: number): void {
    if (!this.connected.has(from)) return;
    try {
      for (const message of decodeAll(toMatch, bytes)) {
        if (message.type === "ping")
          this.send(from, { ...message, type: "pong", matchMs: Math.round(this.matchMs(nowMs)) });
        else if (roleOf(from) === "server") this.handleServer(message, nowMs);
        else this.handleProxy(from, message, nowMs);
      }
    } catch (error) {
      if (!(error instanceof WireError)) throw error;
      this.disconnect(from, nowMs);
      this.outbox.close(from, error.message);
    }
  }

  poll(nowMs: number): Output[] {
    const tick = Math.floor(this.matchMs(nowMs) / this.game.tickMs);
    if (this.round.advance(tick)) this.changed(nowMs, 0);
    if (tick >= this.round.nextRoundTick) this.startRound(tick, nowMs);
    for (const player of this.away) if (nowMs - player.awaySinceMs > AWAY_MS) this.remove(player, nowMs);
    if (nowMs >= this.standingsDueMs) {
      this.standingsDueMs = Number.POSITIVE_INFINITY;
      this.broadcast("proxy", { type: "standings", standings: this.standings });
    }
    this.wakeAtMs = nowMs + POLL_MS;
    return this.outbox.take();
  }

  private handleProxy(proxy: Address, message: ToMatch, nowMs: number): void {
    if (!("session" in message)) throw new WireError(`${message.type} is not a proxy's to say`);
    const { session } = message;
    const player = this.roster.at({ proxy, session });
    if (message.type === "admit") this.admit({ proxy, session }, message.join, nowMs);
    else if (message.type === "askBoard") {
      this.leading ??= leadingRows(this.roster.players.values());
      this.send(proxy, { type: "board", session, board: boardFor(this.leading, player) });
    } else if (player) {
      if (player.muted && (message.type === "say" || message.type === "mark")) return;
      const from = { id: player.avatar, name: player.profile.name, team: player.profile.team };
      if (message.type === "say") this.broadcast("proxy", { type: "chat", from, text: message.text });
      else if (message.type === "mark") this.broadcast("proxy", { type: "mark", from, at: message.at });
      else if (message.type === "strike") this.strike(player, message.offence, nowMs);
      else if (message.forGood) this.remove(player, nowMs);
      else this.unseat(player, nowMs);
    }
  }

  private handleServer(message: ToMatch, nowMs: number): void {
    const { players } = this.roster;
    const { round } = this;
    if (message.type === "moved") {
      const player = players.get(message.avatar);
      if (!player || message.tenure <= player.tenure) return;
      player.tenure = message.tenure;
      player.region = message.region;
      if (player.seat) this.send(player.seat.proxy, message);
    } else if (message.type === "took") {
      const kind = this.game.items[message.item]?.kind;
      if (!kind || !round.counts(message.round)) return;
      if (kind === "flag") round.flags[message.item] = message.team;
      this.award(players.get(message.avatar), ITEMS[kind].points);
      if (kind === "flag") this.changed(nowMs, 0);
    } else if (message.type === "killed") {
      if (!round.counts(message.round)) return;
      const killer = players.get(message.killer);
      const victim = players.get(message.victim);
      if (killer) killer.kills++;
      if (victim) victim.deaths++;
      this.award(killer, KILL_POINTS);
      round.handleDeath(message.team);
      this.changed(nowMs);
    } else throw new WireError(`${message.type} is not a server's to say`);
  }

  private admit(seat: Seat, join: Join, nowMs: number): void {
    const { proxy, session } = seat;
    const home = indexOf(proxy);
    if (this.expelled.has(join.key) || !this.admits(join, seat)) {
      this.send(proxy, { type: "refused", session, reason: "removed" });
      return;
    }
    let player = this.roster.withKey(join.key);
    if (player) {
      const old = player.seat;
      if (old && (old.proxy !== proxy || old.session !== session))
        this.send(old.proxy, { type: "evict", session: old.session });
      this.tellOwner(player, { type: "rehome", proxy: home });
    } else if (this.makeRoom(join, nowMs)) {
      player = this.roster.add(join);
      this.send(this.ownerOf(player), { type: "spawn", avatar: player.avatar, home, profile: player.profile });
    } else {
      this.send(proxy, { type: "refused", session, reason: "full" });
      return;
    }
    this.roster.seat(player, seat);
    this.away.delete(player);
    const { avatar, tenure, region, score } = player;
    if (player.strikes.length >= STRIKES_TO_DISTRUST) this.send(proxy, { type: "distrust", session });
    this.send(proxy, { type: "admitted", session, avatar, tenure, region, score });
    this.changed(nowMs);
  }

  /** In a full world a bot gives its place to a person. */
  private makeRoom(join: Join, nowMs: number): boolean {
    const { players } = this.roster;
    if (players.size < this.game.settings.maxPlayers) return true;
    const bot = join.bot ? undefined : players.values().find(({ profile }) => profile.bot);
    if (!bot) return false;
    this.dismiss(bot, nowMs);
    return true;
  }

  private strike(player: Player, offence: Offence, nowMs: number): void {
    const strikes = player.strikes.push(offence);
    const { seat } = player;
    if (seat && strikes === STRIKES_TO_DISTRUST) this.send(seat.proxy, { type: "distrust", session: seat.session });
    if (strikes >= STRIKES_TO_REMOVE) this.expel(player.avatar, nowMs);
  }

  private dismiss(player: Player, nowMs: number): void {
    if (player.seat) this.send(player.seat.proxy, { type: "refused", session: player.seat.session, reason: "removed" });
    this.remove(player, nowMs);
  }

  private unseat(player: Player, nowMs: number): void {
    this.roster.seat(player, undefined);
    this.tellOwner(player, { type: "away" });
    player.awaySinceMs = nowMs;
    this.away.add(player);
    this.changed(nowMs);
  }

  private remove(player: Player, nowMs: number): void {
    this.tellOwner(player, { type: "remove" });
    this.roster.remove(player);
    this.away.delete(player);
    this.changed(nowMs);
  }

  private startRound(tick: number, nowMs: number): void {
    this.round = new Round(this.game, this.round.number + 1, tick);
    for (const player of this.roster.players.values()) {
      player.kills = player.deaths = 0;
      this.award(player, -player.score);
    }
    this.broadcast("server", this.roundMessage());
    this.changed(nowMs, 0);
  }

  private award(player: Player | undefined, points: number): void {
    this.leading = undefined;
    if (!player || points === 0) return;
    player.score += points;
    if (player.seat) this.send(player.seat.proxy, { type: "score", avatar: player.avatar, score: player.score });
  }

  private changed(nowMs: number, withinMs: number = STANDINGS_GAP_MS): void {
    this.standingsDueMs = Math.min(this.standingsDueMs, nowMs + withinMs);
    this.leading = undefined;
  }

  private roundMessage(): FromMatch {
    return { type: "round", round: this.round.number, endTick: this.round.endTick };
  }

  private ownerOf({ region }: Player): Address {
    return addressOf("server", this.game.owners[region] as number);
  }

  private tellOwner(player: Player, errand: Errand): void {
    this.send(this.ownerOf(player), { type: "errand", avatar: player.avatar, errand });
  }

  private send(to: Address, message: FromMatch): void {
    if (this.connected.has(to)) this.outbox.send(to, encode(fromMatch, message));
  }

  private broadcast(role: Role, message: FromMatch): void {
    const bytes = encode(fromMatch, message);
    for (const peer of this.connected) if (roleOf(peer) === role) this.outbox.send(peer, bytes);
  }
}
