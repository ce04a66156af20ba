import type { ClientEvent } from "@nearfield/client-core";
import { type Cursor, isAlive } from "@nearfield/rules";
import type { ServerEvent } from "@nearfield/server-core";
import type { Measures } from "../metrics/measures.ts";
import { hasJustReached } from "../metrics/pickups.ts";
import type { Actor, Stage } from "../stage.ts";
import type { Happening } from "../trace.ts";
import type { Weather } from "../weather.ts";
import { ErrorSampler } from "./error-sampler.ts";
import { FRAME_MS, JumpWatch } from "./jump-watch.ts";

const FRAMES_PER_LOOK = 3;
const LOOK_MS = FRAMES_PER_LOOK * FRAME_MS;
/** Viewers take turns to have their errors sampled, each every 450 ms, which falls on every part of a tick in turn. */
const LOOKS_PER_SAMPLE = 3;
const VIEWER_GROUPS = 3;
const LOOKS_PER_CENSUS = 10;

export interface ObserverOptions {
  readonly stage: Stage;
  readonly weather: Weather;
  readonly measures: Measures;
  readonly random: () => number;
  readonly emit: ((happening: Happening) => void) | undefined;
}

/** Feeds the measures from a stage. It reads the cores and never changes them. */
export class Observer {
  private readonly options: ObserverOptions;
  private readonly sampler: ErrorSampler;
  private readonly jumps: JumpWatch;
  private readonly byAvatar = new Map<number, Actor>();
  private readonly hadAuthority = new Map<Actor, boolean>();
  private frames = 0;

  constructor(options: ObserverOptions) {
    const { stage, measures, random, emit } = options;
    this.options = options;
    this.sampler = new ErrorSampler(stage, measures.errors);
    this.jumps = new JumpWatch(stage, measures, random);
    measures.turns.forgetPlayers();
    measures.turns.onSeen =
      emit && ((avatar, seq, viewer, delayMs) => emit({ type: "seen", avatar, seq, viewer, delayMs }));
    stage.network.onSend = ({ from, to, wireBytes, packets }) => {
      if (this.measuring) measures.traffic.add(from.address, to.address, wireBytes, packets);
    };
    this.frame();
  }

  /** While this is off, nothing new is counted, but what began in the measured time is followed to its end. */
  get measuring(): boolean {
    return this.options.measures.fights.measuring;
  }

  set measuring(measuring: boolean) {
    this.options.measures.fights.measuring = measuring;
  }

  attach(actor: Actor): void {
    const { stage, measures, emit } = this.options;
    const { client } = actor.host.core;
    const { player } = client;
    client.probe = {
      sent: (record) => {
        if (actor.gone) return;
        emit?.({ type: "turn", avatar: player.avatar, proxy: actor.proxy, record });
        if (this.measuring) measures.turns.sent(player.avatar, record, stage.network.nowMs);
      },
      saw: (avatar, record) => measures.turns.saw(player.avatar, avatar, record, stage.network.nowMs),
    };
  }

  handleClientEvent(actor: Actor, event: ClientEvent): void {
    const { stage, measures, weather } = this.options;
    const { client } = actor.host.core;
    const { avatar } = client.player;
    if (event.type === "hit") measures.fights.showHit(event, avatar, stage.matchMs);
    else if (event.type === "kill") measures.fights.showDeath(event.victim.id, avatar, stage.matchMs);
    else if (event.type === "revoked") measures.fights.revoke(event, event.fatal, avatar, stage.matchMs);
    else if (event.type === "joined") this.byAvatar.set(avatar, actor);
    else if (event.type === "lost" && this.byAvatar.get(avatar) === actor) measures.turns.remove(avatar);
    else if (event.type === "correction" && this.measuring) measures.correctionTiles.add(event.distanceTiles);
    else if (event.type === "pickup") {
      const { item, generation, outcome } = event;
      const begins = this.measuring && hasJustReached(client.player, event);
      if (!begins && !measures.pickups.knows(item, generation, avatar)) return;
      const tick = client.player.tickAt(client.matchMs(actor.host.nowMs));
      const delayMs = weather.toServerMs(actor.proxy);
      const leased = client.player.pickups.pending.get(item)?.claim.leased ?? false;
      const { proxy } = actor;
      const atMs = stage.network.nowMs;
      measures.pickups.report({ avatar, item, generation, outcome, tick, atMs, leased, delayMs, proxy });
    }
  }

  handleServerEvent(event: ServerEvent): void {
    const { counts, pickups, localPickups } = this.options.measures;
    if (event.type === "take" && pickups.knows(event.item, event.generation, event.avatar)) {
      pickups.take(event.avatar, event.item, event.generation);
    }
    if (event.type === "hit") this.land(event);
    if (!this.measuring) return;
    if (event.type === "hit" && event.fatal) counts.kills++;
    else if (event.type === "take" && event.atOnce !== undefined) localPickups.add(event.atOnce ? 1 : 0);
    else if (event.type === "handoff") {
      counts[event.fast ? "fastHandoffs" : "slowHandoffs"]++;
      const actor = this.byAvatar.get(event.avatar);
      if (actor) this.jumps.follow("handoff", actor);
    }
  }

  private land(hit: Extract<ServerEvent, { type: "hit" }>): void {
    const { stage, measures, weather } = this.options;
    const [from = 0, to = 0] = [hit.attacker, hit.victim].map((avatar) => this.byAvatar.get(avatar)?.proxy);
    const metMs = hit.metTick * stage.game.tickMs;
    measures.fights.land({ ...hit, metMs, sameSite: from === to, limitMs: weather.directMs(from, to) }, stage.matchMs);
  }

  private frame(): void {
    const { agenda } = this.options.stage.network;
    if (this.frames % FRAMES_PER_LOOK === 0) this.look(this.frames / FRAMES_PER_LOOK);
    this.jumps.frame();
    agenda.at(++this.frames * FRAME_MS, () => this.frame());
  }

  private look(number: number): void {
    const { stage, measures } = this.options;
    const viewers: Actor[] = [];
    const group = number % LOOKS_PER_SAMPLE === 0 ? (number / LOOKS_PER_SAMPLE) % VIEWER_GROUPS : undefined;
    stage.actors.forEach((actor, index) => {
      if (this.lookAt(actor) && index % VIEWER_GROUPS === group) viewers.push(actor);
    });
    this.sampler.judge();
    if (number % LOOKS_PER_CENSUS === 0) measures.turns.expire(stage.network.nowMs);
    if (!this.measuring) return;
    measures.seconds += LOOK_MS / 1000;
    this.sampler.sample(viewers);
    if (number % LOOKS_PER_CENSUS !== 0) return;
    stage.proxies.forEach(({ core }, proxy) => {
      measures.worldShares[proxy]?.add(core.regions.size / stage.game.regions.count);
      const { size } = stage.match.core.players;
      if (size > 0) measures.avatarShare.add(Math.min(1, core.avatars.size / size));
    });
  }

  /** Returns whether the actor is playing. */
  private lookAt(actor: Actor): boolean {
    const { stage, measures, emit } = this.options;
    const { client } = actor.host.core;
    const { player } = client;
    const { avatar, self } = player;
    if (actor.gone || !client.playing || !self) {
      if (this.byAvatar.get(avatar) === actor) measures.turns.remove(avatar);
      return false;
    }
    const matchMs = client.matchMs(actor.host.nowMs);
    const { life } = self.track.newest;
    const at: Cursor = { x: 0.5, y: 0.5 };
    self.track.locate(Math.floor(matchMs / stage.game.tickMs), at);
    measures.turns.place(avatar, actor.proxy, at, life);

    const hasAuthority = player.hasAuthority(matchMs);
    const flipped = hasAuthority !== (this.hadAuthority.get(actor) ?? hasAuthority);
    this.hadAuthority.set(actor, hasAuthority);
    if (flipped) emit?.({ type: "authority", avatar, holder: hasAuthority ? "client" : "server" });
    if (!this.measuring) return true;

    measures.playerSeconds += LOOK_MS / 1000;
    if (flipped) {
      measures.counts.authorityFlips++;
      this.jumps.follow("authority", actor);
    }
    if (isAlive(life)) {
      measures.clientAuthority.add(hasAuthority ? 1 : 0);
      measures.inWall.add(stage.game.walls.fits(at.x, at.y) ? 0 : 1);
    }
    return true;
  }
}
