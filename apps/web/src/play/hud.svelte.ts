import type { ClientEvent, Named, Scene, Speaker } from "@nearfield/client-core";
import type { Board, Standings, Topology } from "@nearfield/protocol";
import type { Game, HitJudge } from "@nearfield/rules";
import type { Point } from "@nearfield/world";
import { teamLook } from "../art/teams.ts";
import type { Gauge, Skin } from "../skins/skin.ts";
import { type Kit, NO_KIT } from "./kit.ts";
import { type Muted, savedMutes, saveMutes } from "./mutes.ts";
import type { Status } from "./net/connection.ts";
import type { TransportName } from "./net/transports.ts";

type Timed<T> = T & { readonly key: number; readonly untilMs: number };

const FEED = { lines: 5, lifeMs: 7000 };
const CHAT = { lines: 40, lifeMs: 15_000 };
const MARKS = { lines: 6, lifeMs: 6000 };
const NOTICE = { lines: 1, lifeMs: 2500 };

/** What the panels round the world show. Fields change one by one, so that only what changed is laid out again. */
export class Hud {
  status: Status = $state("connecting");
  nowMs = $state(0);
  clockS = $state(0);
  self: (Named & { readonly className: string }) | undefined = $state.raw();
  alive = $state(true);
  color: string | undefined = $state();
  label: string | undefined = $state();
  gauge: Gauge | undefined = $state.raw();
  kit: Kit = $state.raw(NO_KIT);
  score = $state(0);
  cooldownLeftMs = $state(0);
  respawnS = $state(0);
  killer: Named | undefined = $state.raw();
  /** Counts the hits taken, so that each can restart an animation. */
  wounds = $state(0);
  standings: Standings | undefined = $state.raw();
  board: Board | undefined = $state.raw();
  topology: Topology | undefined = $state.raw();
  feed: readonly Timed<{ killer: Named; victim: Named; weapon: string }>[] = $state.raw([]);
  chat: readonly Timed<{ from: Speaker; text: string }>[] = $state.raw([]);
  marks: readonly Timed<Point & { from: Speaker }>[] = $state.raw([]);
  notices: readonly Timed<{ text: string; team?: number }>[] = $state.raw([]);
  muted: readonly Muted[] = $state.raw(savedMutes());
  /** As last heard. */
  mutedByHost = $state(false);
  panels = $state({ chat: false, board: false, network: false, menu: false });
  network = $state({
    replicated: false,
    proxy: "",
    transport: undefined as TransportName | undefined,
    pingMs: 0,
    mode: "",
    /** Who judges this player's attacks. */
    judge: undefined as HitJudge | undefined,
    hitDelayMs: undefined as number | undefined,
    authority: undefined as "client" | "server" | undefined,
    leaseLeftMs: 0,
    region: 0,
  });
  readonly #game: Game;
  readonly #skin: Skin;
  #nextKey = 0;

  constructor(game: Game, skin: Skin) {
    this.#game = game;
    this.#skin = skin;
  }

  isMuted({ person }: Muted): boolean {
    return this.muted.some((player) => player.person === person);
  }

  toggleMute(player: Muted): void {
    const others = this.muted.filter(({ person }) => person !== player.person);
    this.muted = this.isMuted(player) ? others : [...others, player];
    saveMutes(this.muted);
    this.chat = this.chat.filter(({ from }) => !this.isMuted(from));
    this.marks = this.marks.filter(({ from }) => !this.isMuted(from));
  }

  hearOfMute(muted: boolean, nowMs: number): void {
    // An open chat says so itself.
    if (muted && !this.panels.chat) this.notify("The host has muted you: that reached nobody", nowMs);
    else if (!muted && this.mutedByHost) this.notify("The host has unmuted you", nowMs);
    this.mutedByHost = muted;
  }

  notify(text: string, nowMs: number, team?: number): void {
    this.notices = this.#append(this.notices, { text, team }, NOTICE, nowMs);
  }

  /** Returns false for an event that the player chose not to hear of. */
  record(event: ClientEvent, nowMs: number): boolean {
    if ("from" in event && this.isMuted(event.from)) return false;
    switch (event.type) {
      case "kill":
        // The server may name another killer than the proxy did.
        this.#unsayDeath(event.victim.id, nowMs);
        this.feed = this.#append(this.feed, event, FEED, nowMs);
        if (event.victim.id === this.self?.id) {
          this.killer = event.killer;
          // One may still say that this player is alive.
          this.notices = [];
        }
        if (event.killer.id === this.self?.id) this.notify(`You defeated ${event.victim.name}`, nowMs);
        break;
      case "revoked": {
        if (!event.fatal) break;
        const name = this.feed.findLast(({ victim }) => victim.id === event.victim)?.victim.name ?? "your enemy";
        this.#unsayDeath(event.victim, nowMs);
        if (event.victim === this.self?.id) this.notify("That blow did not count: you are alive", nowMs);
        if (event.attacker === this.self?.id) this.notify(`That blow did not count: ${name} is alive`, nowMs);
        break;
      }
      case "hit":
        if (event.victim === this.self?.id) this.wounds++;
        break;
      case "capture":
        this.notify(`${teamLook(event.team).name} took a ${this.#game.items[event.flag]?.kind}`, nowMs, event.team);
        break;
      case "chat":
        this.chat = this.#append(this.chat, event, CHAT, nowMs);
        break;
      case "mark":
        this.marks = this.#append(this.marks, event, MARKS, nowMs);
        break;
      case "throttled":
        this.notify("Too fast: that was not sent", nowMs);
        break;
      case "standings":
        this.standings = event.standings;
        break;
      case "board":
        this.board = event.board;
        break;
      case "topology":
        this.topology = event.topology;
        break;
    }
    return true;
  }

  follow({ self, clockLeftMs }: Scene, nowMs: number): void {
    const current = <T>(lines: readonly Timed<T>[]): readonly Timed<T>[] =>
      lines.some(({ untilMs }) => untilMs <= nowMs) ? lines.filter(({ untilMs }) => untilMs > nowMs) : lines;
    this.nowMs = Math.floor(nowMs / 1000) * 1000;
    this.clockS = Math.max(0, Math.ceil(clockLeftMs / 1000));
    this.feed = current(this.feed);
    this.marks = current(this.marks);
    this.notices = current(this.notices);
    if (!self) return;
    const { id, name, team, className, alive } = self.avatar;
    if (id !== this.self?.id || team !== this.self.team) this.self = { id, name, team, className };
    if (alive && !this.alive) this.killer = undefined;
    this.alive = alive;
    const { color, label } = this.#skin.appearance(self.avatar);
    this.color = color;
    this.label = label;
    this.gauge = this.#skin.gauge(self.avatar);
    this.score = self.score;
    this.cooldownLeftMs = self.cooldownLeftMs;
    // A death can show before the tick that it is dated at.
    this.respawnS = Math.ceil(Math.min(this.#game.rules.spawning.respawnMs, self.respawnLeftMs) / 1000);
  }

  /** Nobody dies twice within a respawn, so a line that recent is of the same death. */
  #unsayDeath(victim: number, nowMs: number): void {
    this.feed = this.feed.filter(
      (line) => line.victim.id !== victim || line.untilMs - FEED.lifeMs < nowMs - this.#game.rules.spawning.respawnMs,
    );
  }

  #append<T>(lines: readonly Timed<T>[], line: T, limits: typeof FEED, nowMs: number): Timed<T>[] {
    return [...lines, { ...line, key: this.#nextKey++, untilMs: nowMs + limits.lifeMs }].slice(-limits.lines);
  }
}
