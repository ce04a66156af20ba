import {
  type Address,
  type ClientToProxy,
  type Core,
  KEY_LIMIT,
  type Output,
  PROTOCOL_VERSION,
  type ProxyToClient,
  recordFrom,
  type Standings,
} from "@nearfield/protocol";
import {
  type Authority,
  authorityOf,
  CHAT_LIMIT,
  cleanText,
  distance,
  type Game,
  type Intent,
  MARGIN_CAP_TILES,
  type Mode,
  NAME_LIMIT,
  waitMsFor,
} from "@nearfield/rules";
import { InputError, type Point } from "@nearfield/world";
import { Connection } from "./connection.ts";
import type { Context } from "./context.ts";
import { Lookout } from "./lookout.ts";
import { type MotionProbe, Player } from "./player.ts";
import type { ClientEvent, Controls, JoinRequest, Scene } from "./scene.ts";
import type { Sighting } from "./sighting.ts";

/** A hidden tab takes no events; past this many the oldest are of no interest. */
const EVENT_LIMIT = 2000;
/** Steering heeds avatars this near. It is more than contact needs, so that a small correction hides nobody. */
const NOTICE_TILES = 2;
const WATCH_STEP_TILES = 0.5;
/** A busy page can miss ticks, and must not walk over an item in one of them. */
const CATCH_UP_TICKS = 5;

/** A player's side of the game, for a page or a bot alike. */
export class ClientCore implements Core, Controls {
  mode: Mode;
  wakeAtMs = Number.POSITIVE_INFINITY;
  probe: MotionProbe | undefined;
  readonly player: Player;
  readonly request: JoinRequest;
  readonly connection = new Connection(() => this.handleLost());
  private readonly context: Context;
  private events: ClientEvent[] = [];
  /** Whatever arrives ahead of the welcome, which would wipe it. */
  private early: ProxyToClient[] | undefined = [];
  private status: "joining" | "playing" | "away" = "away";
  private everPlayed = false;
  private tick = 0;
  private watched: Point | undefined;

  constructor(game: Game, request: JoinRequest) {
    const classNames = game.rules.classes.map(({ name }) => name);
    if (request.className !== undefined && !classNames.includes(request.className))
      throw new InputError(
        `className: ${game.source.name} has no "${request.className}". It has ${classNames.join(", ")}.`,
      );
    // Each ability is a control under its own name too.
    for (const { name } of game.rules.abilities)
      if (!(name in this)) Object.assign(this, { [name]: (nowMs: number) => this.act(name, nowMs) });
    this.request = request;
    this.mode = game.settings.mode;
    this.context = {
      game,
      sightings: new Map(),
      lookout: new Lookout(game, NOTICE_TILES + (game.settings.topology === "replicated" ? MARGIN_CAP_TILES : 0), 2),
      authority: authorityOf(game, game.settings.mode, game.settings.authority),
      roundTripMs: () => this.pingMs,
      send: (message, gapMs) => this.connection.send(message, gapMs),
      emit: (event) => {
        if (this.events.push(event) > EVENT_LIMIT) this.events.splice(0, EVENT_LIMIT / 2);
      },
    };
    this.player = new Player(this.context);
  }

  get pingMs(): number {
    return this.connection.roundTripMs;
  }

  get standings(): Standings | undefined {
    return this.player.standings;
  }

  /** The column of the authority table that it has last been told of. */
  get authority(): Authority {
    return this.context.authority;
  }

  get playing(): boolean {
    return this.status === "playing";
  }

  get sightings(): ReadonlyMap<number, Sighting> {
    return this.context.sightings;
  }

  matchMs(nowMs: number): number {
    return this.connection.clock.matchMs(nowMs);
  }

  /** Nothing until the first join is complete. While a connection is away, the last view plays on. */
  scene(nowMs: number): Scene | undefined {
    return this.everPlayed ? this.player.scene(this.matchMs(nowMs)) : undefined;
  }

  takeEvents(): ClientEvent[] {
    const { events } = this;
    this.events = [];
    return events;
  }

  /**
   * For the lab's cheating bots. Every outgoing message passes through `rewrite`, which may change it or return nothing
   * to drop it. The function returned sends a message past `rewrite`.
   */
  intercept(rewrite: (message: ClientToProxy) => ClientToProxy | undefined): (message: ClientToProxy) => void {
    this.connection.rewrite = rewrite;
    return (message) => this.connection.sendAsIs(message);
  }

  connect(proxy: Address, nowMs: number): void {
    const { key, name, className = "", team, party = "", bot = false, spectator = false } = this.request;
    this.connection.open(proxy, nowMs);
    this.status = "joining";
    this.early = [];
    this.watched = undefined;
    const texts = { key: key.slice(0, KEY_LIMIT), name: cleanText(name, NAME_LIMIT), party: party.slice(0, KEY_LIMIT) };
    this.connection.send({ type: "version", version: PROTOCOL_VERSION });
    const { choice } = this.request;
    this.connection.send({ type: "join", join: { ...texts, ticket: "", className, team, bot, spectator, choice } });
  }

  disconnect(proxy: Address): void {
    this.connection.handleDisconnect(proxy);
  }

  receive(from: Address, bytes: Uint8Array, nowMs: number): void {
    for (const message of this.connection.receive(from, bytes, nowMs)) this.handle(message, nowMs);
    if (this.status === "joining" && !this.early && this.standings && (this.player.self || this.request.spectator)) {
      this.status = "playing";
      this.everPlayed = true;
      this.context.emit({ type: "joined" });
    }
  }

  poll(nowMs: number): Output[] {
    const matchMs = this.matchMs(nowMs);
    const tick = this.player.tickAt(matchMs);
    if (this.playing && tick > this.tick) this.advance(tick, nowMs);
    this.connection.flush(nowMs);
    const nextTickMs = nowMs + waitMsFor(this.context.game, tick, matchMs);
    this.wakeAtMs = Math.min(this.connection.wakeAtMs, this.playing ? nextTickMs : Number.POSITIVE_INFINITY);
    return this.connection.take();
  }

  steer(angle: number | undefined, nowMs: number): void {
    this.player.walker?.steer(angle !== undefined && Number.isFinite(angle) ? angle : undefined);
    this.walk(nowMs);
  }

  walkTo(x: number, y: number, nowMs: number): void {
    if (!Number.isFinite(x + y)) return;
    this.player.walker?.walkTo({ x, y }, this.tickAt(nowMs));
    this.walk(nowMs);
  }

  attack(x: number, y: number, nowMs: number): void {
    const { self } = this.player;
    const tick = this.tickAt(nowMs);
    if (!self || !this.playing || !Number.isFinite(x + y)) return;
    if (this.player.isOpen(tick)) this.player.fights.attack(self, { x, y }, tick);
  }

  act(name: string, nowMs: number): void {
    const { self, predictions, pickups } = this.player;
    const ability = this.context.game.rules.abilities.findIndex((each) => each.name === name);
    if (self && this.playing && ability >= 0)
      predictions.act(self, ability, pickups.awarded(self.vitals, true), this.tickAt(nowMs));
  }

  say(text: string, _nowMs: number): void {
    const line = cleanText(text, CHAT_LIMIT);
    if (line !== "" && this.playing) this.connection.send({ type: "say", text: line });
  }

  mark(x: number, y: number, _nowMs: number): void {
    if (this.playing) this.connection.send({ type: "mark", at: { x, y } });
  }

  watch(x: number, y: number, _nowMs: number): void {
    if (this.request.spectator && Number.isFinite(x + y)) this.player.focus = { x, y };
  }

  ask(what: "board" | "topology", _nowMs: number): void {
    if (this.playing) this.connection.send({ type: "ask", what });
  }

  leave(nowMs: number): void {
    this.player.pickups.releaseAll();
    this.connection.send({ type: "leave" });
    this.connection.flush(nowMs);
    this.connection.close("left");
    this.status = "away";
  }

  private tickAt(nowMs: number): number {
    return this.player.tickAt(this.matchMs(nowMs));
  }

  private handleLost(): void {
    this.status = "away";
    this.context.emit({ type: "lost" });
  }

  private advance(tick: number, nowMs: number): void {
    const { player } = this;
    const { self } = player;
    const firstTick = Math.max(this.tick + 1, tick - CATCH_UP_TICKS);
    this.tick = tick;
    if (self) for (let due = firstTick; due <= tick; due++) player.pickups.tick(self, due, player.isOpen(due));
    this.walk(nowMs);
    player.fights.tick(self, tick);
    if (this.request.spectator && (!this.watched || distance(this.watched, player.focus) > WATCH_STEP_TILES)) {
      this.watched = player.focus;
      this.connection.send({ type: "watch", at: player.focus });
    }
  }

  private walk(nowMs: number): void {
    const record =
      this.playing && this.player.self?.alive !== false ? this.player.walker?.decide(this.tickAt(nowMs)) : undefined;
    if (!record) return;
    this.connection.send({ type: "record", record });
    this.probe?.sent(record, nowMs);
  }

  private handle(message: ProxyToClient, nowMs: number): void {
    if (message.type === "refused") {
      this.connection.close("refused");
      this.status = "away";
      this.context.emit({ type: "refused", reason: message.reason });
    } else if (message.type === "welcome") {
      const early = this.early ?? [];
      this.early = undefined;
      this.player.handleWelcome(message.avatar);
      for (const held of early) this.handle(held, nowMs);
    } else if (this.early) {
      this.early.push(message);
    } else if (message.type === "heading" || message.type === "turn") {
      const { avatar, delta } = message;
      const held = this.sightings.get(avatar)?.track;
      const intent: Intent = message.type === "turn" ? message.intent : { kind: "heading", heading: message.heading };
      const record = held && recordFrom(delta, intent, held);
      if (record) this.handle({ type: "record", avatar, record }, nowMs);
    } else if (message.type === "mode") {
      this.mode = message.mode;
      this.context.authority = message.authority;
    } else if (
      message.type === "chat" ||
      message.type === "throttled" ||
      message.type === "board" ||
      message.type === "topology"
    ) {
      this.context.emit(message);
    } else if (message.type === "mark") {
      this.context.emit({ type: "mark", from: message.from, ...message.at });
    } else {
      this.player.handle(message, this.matchMs(nowMs));
      if (message.type === "record") this.probe?.saw(message.avatar, message.record, nowMs);
    }
  }
}
