/** The race in one mode, under the lab's observer. */
import { Experiment, type TraceEvent } from "@nearfield/lab";
import { distance, type Mode } from "@nearfield/rules";
import type { Point } from "@nearfield/world";
import { changeOf, type NetworkSliders } from "./network-sliders.ts";
import { actorBehaviour, MAP_TEXT, type Part, scenarioOf, WARMUP_MS } from "./race.ts";
import { DUPLICATE_SHOWN_MS, type Duplicate, type FieldView, type Readings, sceneOf, Trial } from "./trial.ts";
import { WindowMean } from "./window-mean.ts";

const GAP_SAMPLE_MS = 17;
const SPECTATOR_JOINS_MS = 1000;
/** Whole races, so that the curves do not rise and fall with each one. */
const MOTION_WINDOW_MS = 4000;
const PICKUP_WINDOW_MS = 12_000;

export class RaceTrial extends Trial {
  readonly #experiment: Experiment;
  readonly #turnDelay = new WindowMean(MOTION_WINDOW_MS);
  readonly #gap = new WindowMean(MOTION_WINDOW_MS);
  readonly #pickupWait = new WindowMean(PICKUP_WINDOW_MS);
  readonly #reachedAtMs = new Map<string, number>();
  /** For each item, the newest generation that some player was told is its own. */
  readonly #confirmed = new Map<number, number>();
  #duplicates: Duplicate[] = [];

  constructor(mode: Mode, seed: number, sliders: NetworkSliders) {
    const experiment = new Experiment(scenarioOf(mode, seed, sliders), {
      mapName: "Lab",
      mapText: MAP_TEXT,
      extension: { behaviours: { actor: actorBehaviour(seed, (index) => this.#partOf(index)) } },
      onTrace: (event) => this.#observe(event),
    });
    super(mode, experiment.stage);
    this.#experiment = experiment;
    this.runFor(SPECTATOR_JOINS_MS);
    this.begin(WARMUP_MS);
    this.every(GAP_SAMPLE_MS, () => {
      for (const { shown, truth } of this.players()) this.#gap.add(this.nowMs, distance(shown, truth));
    });
  }

  get done(): boolean {
    return this.#experiment.done;
  }

  runFor(ms: number): void {
    this.#experiment.runFor(ms);
  }

  setSliders(sliders: NetworkSliders): void {
    this.#experiment.setNetwork(changeOf(sliders));
  }

  field(): FieldView {
    const { nowMs } = this;
    const leased = new Set<number>();
    const asked = new Map<number, Point>();
    for (const actor of this.stage.actors) {
      for (const item of (actor !== this.spectator && sceneOf(actor)?.items) || []) {
        if (item.leased && this.mode === "hybrid") leased.add(item.id);
        if (item.pending) asked.set(item.id, item);
      }
    }
    this.#duplicates = this.#duplicates.filter(({ atMs }) => nowMs - atMs < DUPLICATE_SHOWN_MS);
    const treasures = (sceneOf(this.spectator)?.items ?? []).map(({ id, x, y }) => ({ x, y, leased: leased.has(id) }));
    return { nowMs, players: this.players(), treasures, asked: [...asked.values()], duplicates: this.#duplicates };
  }

  protected read(): Readings {
    const { nowMs } = this;
    return {
      turnDelayMs: this.#turnDelay.at(nowMs),
      gapTiles: this.#gap.at(nowMs),
      pickupWaitMs: this.#pickupWait.at(nowMs),
      duplicates: this.#experiment.metrics().duplicatePickups ?? 0,
    };
  }

  /** The first player to arrive at each site is its rival. */
  #partOf(index: number): Part {
    const { actors } = this.stage;
    const site = actors[index]?.proxy ?? 0;
    return { site, rival: actors.findIndex((actor) => actor.proxy === site && actor !== this.spectator) === index };
  }

  #observe(happening: TraceEvent): void {
    const { atMs } = happening;
    if (happening.type === "seen") this.#turnDelay.add(atMs, happening.delayMs);
    else if (happening.type === "turn") {
      const { actors } = this.stage;
      const actor = actors.find(({ host }) => host.core.client.player.avatar === happening.avatar);
      if (actor) this.packets.noteTurn(actor.host, actor.proxy);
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
