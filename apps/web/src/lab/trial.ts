/** The scene in one mode, on the production cores and the virtual network. */
import type { SceneAvatar } from "@nearfield/client-core";
import { type Actor, Experiment, type TraceEvent } from "@nearfield/lab";
import { distance, type Mode } from "@nearfield/rules";
import type { Point } from "@nearfield/world";
import { type Packet, PacketLog } from "./packet-log.ts";
import { actorBehaviour, MAP_TEXT, networkOf, type Part, scenarioOf, WARMUP_MS, type Weather } from "./scene.ts";
import { WindowMean } from "./window-mean.ts";

export const DUPLICATE_SHOWN_MS = 1800;
const SAMPLE_MS = 250;
export const HISTORY_MS = 30_000;
const GAP_SAMPLE_MS = 17;
const SPECTATOR_JOINS_MS = 1000;
/** Whole races, so that the curves do not rise and fall with each one. */
const MOTION_WINDOW_MS = 4000;
const PICKUP_WINDOW_MS = 12_000;

export interface PlayerView {
  readonly site: number;
  /** As the spectator has it. */
  readonly shown: SceneAvatar;
  /** Where its own player has it at the same instant. */
  readonly truth: Point;
  readonly leaseLeftMs: number;
}

export interface Duplicate extends Point {
  readonly atMs: number;
}

export interface FieldView {
  readonly nowMs: number;
  readonly players: readonly PlayerView[];
  readonly treasures: readonly (Point & { readonly leased: boolean })[];
  /** The treasures that some player has reached, and waits for the server's word on. */
  readonly asked: readonly Point[];
  readonly duplicates: readonly Duplicate[];
}

export interface RouteView {
  readonly nowMs: number;
  readonly packets: readonly Packet[];
  /** In the order of their addresses. */
  readonly clients: readonly { readonly site: number; readonly spectator: boolean }[];
}

export interface Sample {
  readonly mode: Mode;
  readonly atMs: number;
  readonly turnDelayMs: number | undefined;
  readonly gapTiles: number | undefined;
  readonly pickupWaitMs: number | undefined;
  readonly duplicates: number;
}

export class Trial {
  readonly mode: Mode;
  readonly samples: Sample[] = [];
  readonly #experiment: Experiment;
  readonly #packets: PacketLog;
  readonly #spectator: Actor;
  readonly #turnDelay = new WindowMean(MOTION_WINDOW_MS);
  readonly #gap = new WindowMean(MOTION_WINDOW_MS);
  readonly #pickupWait = new WindowMean(PICKUP_WINDOW_MS);
  readonly #reachedAtMs = new Map<string, number>();
  /** For each item, the newest generation that some player was told is its own. */
  readonly #confirmed = new Map<number, number>();
  #duplicates: Duplicate[] = [];

  constructor(mode: Mode, seed: number, weather: Weather) {
    this.mode = mode;
    this.#experiment = new Experiment(scenarioOf(mode, seed, weather), {
      mapName: "Lab",
      mapText: MAP_TEXT,
      extension: { behaviours: { actor: actorBehaviour(seed, (index) => this.#partOf(index)) } },
      onTrace: (event) => this.#observe(event),
    });
    const { stage } = this.#experiment;
    this.#packets = new PacketLog(stage.network);
    this.#experiment.runFor(SPECTATOR_JOINS_MS);
    this.#spectator = stage.join(0, { join: { spectator: true } });
    this.#experiment.runFor(WARMUP_MS - SPECTATOR_JOINS_MS);
    this.#every(GAP_SAMPLE_MS, () => {
      for (const { shown, truth } of this.field().players) this.#gap.add(this.#nowMs, distance(shown, truth));
    });
    this.#every(SAMPLE_MS, () => this.#sample());
  }

  get done(): boolean {
    return this.#experiment.done;
  }

  get #nowMs(): number {
    return this.#experiment.elapsedMs;
  }

  runFor(ms: number): void {
    this.#experiment.runFor(ms);
  }

  setWeather(weather: Weather): void {
    this.#experiment.setNetwork(networkOf(weather));
  }

  field(): FieldView {
    const sceneOf = ({ host }: Actor) => host.core.client.scene(host.nowMs);
    const seen = sceneOf(this.#spectator);
    const players: PlayerView[] = [];
    const leased = new Set<number>();
    const asked = new Map<number, Point>();
    for (const actor of this.#experiment.stage.actors) {
      const { self, items = [] } = sceneOf(actor) ?? {};
      const shown = seen?.avatars.find(({ id }) => id === self?.avatar.id);
      if (!self || !shown) continue;
      players.push({ site: actor.proxy, shown, truth: self.avatar, leaseLeftMs: self.leaseLeftMs });
      for (const item of items) {
        if (item.leased && this.mode === "hybrid") leased.add(item.id);
        if (item.pending) asked.set(item.id, item);
      }
    }
    this.#duplicates = this.#duplicates.filter(({ atMs }) => this.#nowMs - atMs < DUPLICATE_SHOWN_MS);
    const treasures = (seen?.items ?? []).map(({ id, x, y }) => ({ x, y, leased: leased.has(id) }));
    return { nowMs: this.#nowMs, players, treasures, asked: [...asked.values()], duplicates: this.#duplicates };
  }

  routes(): RouteView {
    const { actors } = this.#experiment.stage;
    const clients = actors.map((actor) => ({ site: actor.proxy, spectator: actor === this.#spectator }));
    return { nowMs: this.#nowMs, packets: this.#packets.recent(), clients };
  }

  /** The first player to arrive at each site is its rival. */
  #partOf(index: number): Part {
    const { actors } = this.#experiment.stage;
    const site = actors[index]?.proxy ?? 0;
    return { site, rival: actors.findIndex((actor) => actor.proxy === site && actor !== this.#spectator) === index };
  }

  #every(periodMs: number, action: () => void): void {
    const { network } = this.#experiment.stage;
    action();
    network.agenda.at(network.nowMs + periodMs, () => this.#every(periodMs, action));
  }

  #sample(): void {
    const nowMs = this.#nowMs;
    this.samples.push({
      mode: this.mode,
      atMs: nowMs - WARMUP_MS,
      turnDelayMs: this.#turnDelay.at(nowMs),
      gapTiles: this.#gap.at(nowMs),
      pickupWaitMs: this.#pickupWait.at(nowMs),
      duplicates: this.#experiment.metrics().duplicatePickups ?? 0,
    });
    if (this.samples.length > HISTORY_MS / SAMPLE_MS) this.samples.shift();
  }

  #observe(happening: TraceEvent): void {
    const { atMs } = happening;
    if (happening.type === "seen") this.#turnDelay.add(atMs, happening.delayMs);
    else if (happening.type === "turn") {
      const { actors } = this.#experiment.stage;
      const actor = actors.find(({ host }) => host.core.client.player.avatar === happening.avatar);
      if (actor) this.#packets.noteTurn(actor.host, actor.proxy);
    } else if (happening.type === "client" && happening.event.type === "pickup") {
      const { outcome, item, generation, x, y } = happening.event;
      const claim = `${happening.avatar}/${item}`;
      if (outcome === "pending") this.#reachedAtMs.set(claim, atMs);
      if (outcome !== "confirmed" && outcome !== "lost") return;
      this.#pickupWait.add(atMs, atMs - (this.#reachedAtMs.get(claim) ?? atMs));
      this.#reachedAtMs.delete(claim);
      if (outcome === "lost" || atMs < WARMUP_MS) return;
      if (this.#confirmed.get(item) === generation) this.#duplicates.push({ x, y, atMs });
      this.#confirmed.set(item, generation);
    }
  }
}
