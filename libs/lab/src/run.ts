import type { Behaviour } from "@nearfield/bots";
import type { ClientEvent, JoinRequest } from "@nearfield/client-core";
import { createGame } from "@nearfield/games";
import type { HostOptions } from "@nearfield/netsim";
import type { Address } from "@nearfield/protocol";
import type { Authority, Mode, Policy } from "@nearfield/rules";
import type { ServerEvent } from "@nearfield/server-core";
import { createRandom, hashInts } from "@nearfield/world";
import { Inspector, REST_MS } from "./invariants/inspector.ts";
import { proxySitesOf } from "./links.ts";
import type { Measures } from "./metrics/measures.ts";
import { Observer } from "./observer/observer.ts";
import type { NetworkChange, Scenario } from "./scenario.ts";
import { type Actor, Stage } from "./stage.ts";
import type { Happening } from "./trace.ts";
import { Weather } from "./weather.ts";
import { Faults } from "./workloads/faults.ts";
import type { Script } from "./workloads/script.ts";

/** After the measured time, play goes on until the last turns have arrived and the last moments are final. */
const TAIL_MS = 1100;
const MAX_CLOCK_OFFSET_MS = 100_000;
const QUIET_THINK_MS = 5000;

export interface RunOptions {
  readonly scenario: Scenario;
  readonly script: Script;
  readonly measures: Measures;
  readonly policy: Policy | undefined;
  /** Left out when nobody listens, which saves making the events. */
  readonly emit: ((happening: Happening) => void) | undefined;
  readonly onViolation: (invariant: string, message: string) => void;
}

export function durationMsOf(scenario: Scenario, script: Script): number {
  return script.warmupMs + script.measuredMs + Math.max(TAIL_MS, scenario.quietSeconds * 1000);
}

/** One world from its start to its end: warm-up, measured time, and a quiet spell on a healed network. */
export class Run {
  readonly scenario: Scenario;
  readonly stage: Stage;
  readonly weather: Weather;
  readonly measures: Measures;
  readonly durationMs: number;
  readonly emit: RunOptions["emit"];
  /** What the script has to tell beyond the metrics. */
  readonly notes: string[] = [];
  /** For a script that judges what the servers decide, and what clients are shown. */
  readonly serverListeners: ((server: number, event: ServerEvent) => void)[] = [];
  readonly clientListeners: ((actor: Actor, event: ClientEvent) => void)[] = [];
  private readonly observer: Observer;
  private readonly inspector: Inspector;
  private readonly behaviours = new Map<Actor, Behaviour>();
  private quiet = false;

  constructor({ scenario, script, measures, policy, emit, onViolation }: RunOptions) {
    const { seed, network, variant, variants, topology } = scenario;
    const column = variant === undefined ? undefined : variants[variant];
    const mode = column?.mode ?? scenario.mode;
    const authority = { ...column?.authority, ...scenario.authority };
    const settings = { ...scenario.settings, ...script.settings, topology, seed, mode, authority };
    const weather = new Weather(network);
    this.scenario = scenario;
    this.weather = weather;
    this.measures = measures;
    this.emit = emit;
    this.durationMs = durationMsOf(scenario, script);
    this.stage = new Stage({
      game: createGame({ mapName: script.mapName, mapText: script.mapText, settings }),
      proxies: proxySitesOf(network).length,
      seed,
      policy,
      durable: scenario.faults.roomCrashesPerMinute + scenario.faults.storeOutagesPerMinute > 0,
      conditions: (from, to) => weather.between(from.address, to.address),
      clocks: (address) => this.clockOf(address),
      onServerEvent: (server, event) => this.handleServerEvent(server, event),
    });
    const { stage } = this;
    const restFromMs = scenario.quietSeconds > 0 ? this.durationMs - REST_MS : Number.POSITIVE_INFINITY;
    this.observer = new Observer({ stage, weather, measures, random: this.random("observer"), emit });
    this.inspector = new Inspector(stage, weather, restFromMs, onViolation);
    this.schedule(script.warmupMs, script.warmupMs + script.measuredMs);
    this.at(this.durationMs, () => measures.turns.finish(this.durationMs));
    this.at(this.durationMs, () => this.inspector.finish());
    script.direct(this);
  }

  get nowMs(): number {
    return this.stage.network.nowMs;
  }

  get measuring(): boolean {
    return this.observer.measuring;
  }

  at(atMs: number, action: () => void): void {
    this.stage.network.agenda.at(atMs, action);
  }

  /** Each purpose has its own stream, so that a change to one leaves the others' draws alone. */
  random(purpose: string): () => number {
    return createRandom(hashInts(this.scenario.seed, ...Array.from(purpose, (letter) => letter.charCodeAt(0))));
  }

  join(
    proxy: number,
    behaviour: Behaviour,
    key = `player-${this.stage.actors.length}`.padEnd(16, "."),
    join?: Partial<JoinRequest>,
  ): Actor {
    const actor: Actor = this.stage.join(proxy, {
      key,
      join,
      behaviour: this.untilQuiet(behaviour),
      onEvent: (event) => this.handleClientEvent(actor, event),
    });
    this.behaviours.set(actor, behaviour);
    this.observer.attach(actor);
    return actor;
  }

  /** Adds a client that plays as one that has gone did. The same player gets its avatar back. */
  replace(gone: Actor, proxy: number, who: "newcomer" | "same player"): void {
    const behaviour = this.behaviours.get(gone);
    if (behaviour) this.join(proxy, behaviour, who === "same player" ? gone.key : undefined);
  }

  setMode(mode: Mode, cells: Partial<Authority> = {}): void {
    this.stage.match.act((match) => match.setMode(mode, cells));
    this.emit?.({ type: "mode", mode, authority: this.stage.match.core.authority.authority });
  }

  setNetwork(change: NetworkChange): void {
    this.weather.change(change);
    this.emit?.({ type: "network", change });
  }

  private schedule(fromMs: number, toMs: number): void {
    this.at(0, () => this.emit?.({ type: "phase", phase: "warmup" }));
    this.at(fromMs, () => {
      this.observer.measuring = true;
      this.emit?.({ type: "phase", phase: "measured" });
    });
    for (const { atSeconds, mode, authority, network } of this.scenario.schedule) {
      this.at(fromMs + atSeconds * 1000, () => {
        const current = this.stage.match.core.authority;
        if (mode) this.setMode(mode, authority);
        else if (authority) this.setMode(current.mode, { ...current.authority, ...authority });
        if (network) this.setNetwork(network);
      });
    }
    new Faults(this).schedule(fromMs, toMs);
    this.at(toMs, () => {
      this.observer.measuring = false;
      if (this.scenario.quietSeconds === 0) return;
      this.quiet = true;
      this.weather.heal();
      this.emit?.({ type: "phase", phase: "quiet" });
    });
  }

  private untilQuiet(behaviour: Behaviour): Behaviour {
    return (setup) => {
      const think = behaviour(setup);
      return (moment) => {
        if (!this.quiet) return think(moment);
        setup.controls.steer(undefined, moment.nowMs);
        return QUIET_THINK_MS;
      };
    };
  }

  private clockOf(address: Address): HostOptions {
    const random = this.random(`clock ${address}`);
    const { driftPpm } = this.scenario.network;
    return { clockOffsetMs: random() * MAX_CLOCK_OFFSET_MS, driftPpm: (random() * 2 - 1) * driftPpm };
  }

  private handleServerEvent(server: number, event: ServerEvent): void {
    this.emit?.({ type: "server", server, event });
    this.observer.handleServerEvent(event);
    this.inspector.handleServerEvent(server, event);
    for (const listen of this.serverListeners) listen(server, event);
  }

  private handleClientEvent(actor: Actor, event: ClientEvent): void {
    if (actor.gone) return;
    // Every client in sight is told of these, and the server's own event says it once.
    if (event.type !== "attack" && event.type !== "hit" && event.type !== "standings")
      this.emit?.({ type: "client", avatar: actor.host.core.client.player.avatar, proxy: actor.proxy, event });
    this.observer.handleClientEvent(actor, event);
    this.inspector.handleClientEvent(actor, event);
    for (const listen of this.clientListeners) listen(actor, event);
  }
}
