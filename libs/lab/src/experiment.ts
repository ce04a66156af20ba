import type { Authority, Mode, Policy } from "@nearfield/rules";
import { InputError } from "@nearfield/world";
import { type Extension, type Meter, policyOf } from "./extension.ts";
import { HONEST_NOT_STRUCK } from "./invariants/honest-not-struck.ts";
import type { Violation } from "./invariants/invariant.ts";
import { proxySitesOf } from "./links.ts";
import type { Metrics } from "./metrics/catalogue.ts";
import { Measures } from "./metrics/measures.ts";
import type { ReceiverError } from "./metrics/position-errors.ts";
import type { LinkTraffic } from "./metrics/traffic.ts";
import { durationMsOf, Run } from "./run.ts";
import type { NetworkChange, Scenario } from "./scenario.ts";
import type { Stage } from "./stage.ts";
import type { Happening, TraceEvent } from "./trace.ts";
import { figure2Scripts } from "./workloads/figure-2.ts";
import { playScript } from "./workloads/play.ts";
import { raceScript } from "./workloads/race.ts";
import type { Script } from "./workloads/script.ts";

export interface ExperimentOptions {
  /** The map that the scenario names. A workload that draws its own needs none. */
  readonly mapName?: string | undefined;
  readonly mapText?: string | undefined;
  readonly extension?: Extension | undefined;
  readonly onTrace?: ((event: TraceEvent) => void) | undefined;
}

/** The figures behind the metrics, for each proxy, viewer and link. */
export interface Details {
  readonly measuredSeconds: number;
  readonly proxies: readonly { readonly site: string; readonly worldShare: number | null }[];
  readonly receivers: readonly ReceiverError[];
  readonly links: readonly LinkTraffic[];
}

export interface ExperimentResult {
  readonly metrics: Metrics;
  readonly violations: readonly Violation[];
  readonly notes: readonly string[];
  readonly details: Details;
}

function scriptsOf(scenario: Scenario, { mapName, mapText, extension }: ExperimentOptions): Script[] {
  if (scenario.workload === "race") return [raceScript(scenario)];
  if (scenario.workload === "figure-2") return figure2Scripts(scenario);
  if (mapText === undefined) throw new InputError(`map: the text of ${scenario.map} was not given`);
  return [playScript(scenario, mapName ?? "map", mapText, extension)];
}

/** A scenario running on the virtual network, under an observer. The same scenario always gives the same bytes. */
export class Experiment {
  readonly scenario: Scenario;
  /** Of virtual time, with warm-up and the quiet spell. */
  readonly durationMs: number;
  readonly violations: Violation[] = [];
  private readonly scripts: Script[];
  private readonly measures: Measures;
  private readonly meters: ReadonlyMap<string, Meter>;
  private readonly policy: Policy;
  private readonly onTrace: ExperimentOptions["onTrace"];
  private readonly earlierNotes: string[] = [];
  private earlierMs = 0;
  private run: Run;

  constructor(scenario: Scenario, options: ExperimentOptions = {}) {
    const { extension, onTrace } = options;
    this.scenario = scenario;
    this.scripts = scriptsOf(scenario, options);
    this.durationMs = this.scripts.reduce((sum, script) => sum + durationMsOf(scenario, script), 0);
    this.measures = new Measures(proxySitesOf(scenario.network).length, (from, to) =>
      this.run.weather.directMs(from, to),
    );
    this.meters = new Map(extension?.metrics?.map((metric) => [metric.name, metric.create()]));
    this.policy = policyOf(extension);
    this.onTrace = onTrace;
    this.run = this.nextRun();
  }

  /** The world that is running. A workload that restarts has a new one each time. */
  get stage(): Stage {
    return this.run.stage;
  }

  get elapsedMs(): number {
    return this.earlierMs + this.run.nowMs;
  }

  /** The warm-up is over, and the measured time is not. */
  get measuring(): boolean {
    return this.run.measuring;
  }

  get done(): boolean {
    return this.scripts.length === 0 && this.run.nowMs >= this.run.durationMs;
  }

  /** Advances by `ms` of virtual time, or to the end if that comes first. */
  runFor(ms: number): void {
    for (let leftMs = ms; leftMs > 0 && !this.done; ) {
      if (this.run.nowMs >= this.run.durationMs) {
        this.earlierMs += this.run.durationMs;
        this.earlierNotes.push(...this.run.notes);
        this.run = this.nextRun();
      }
      const { nowMs, durationMs, stage } = this.run;
      stage.network.agenda.runUntil(Math.min(nowMs + leftMs, durationMs));
      leftMs -= durationMs - nowMs;
    }
  }

  setNetwork(change: NetworkChange): void {
    this.run.setNetwork(change);
  }

  setMode(mode: Mode, cells: Partial<Authority> = {}): void {
    this.run.setMode(mode, cells);
  }

  /** From the end of the warm-up until now. */
  metrics(): Metrics {
    const own = [...this.meters].map(([name, meter]) => [name, meter.value()]);
    return {
      ...this.measures.metrics(),
      honestStrikes: this.violations.filter(({ invariant }) => invariant === HONEST_NOT_STRUCK).length,
      violations: this.violations.length,
      ...Object.fromEntries(own),
    };
  }

  result(): ExperimentResult {
    const { seconds, worldShares, errors, traffic } = this.measures;
    const sites = proxySitesOf(this.scenario.network);
    return {
      metrics: this.metrics(),
      violations: this.violations,
      notes: [...this.earlierNotes, ...this.run.notes],
      details: {
        measuredSeconds: Math.round(seconds * 1000) / 1000,
        proxies: sites.map((site, proxy) => ({ site, worldShare: worldShares[proxy]?.value ?? null })),
        receivers: errors.receivers(),
        links: traffic.links(),
      },
    };
  }

  private nextRun(): Run {
    const { scenario, measures, policy } = this;
    const heard = this.onTrace !== undefined || this.meters.size > 0;
    const emit = heard ? (happening: Happening): void => this.emit(happening) : undefined;
    const onViolation = (invariant: string, message: string): void => {
      this.violations.push({ invariant, message, seed: scenario.seed, atMs: this.elapsedMs });
      emit?.({ type: "violation", invariant, message });
    };
    return new Run({ scenario, script: this.scripts.shift() as Script, measures, policy, emit, onViolation });
  }

  private emit(happening: Happening): void {
    const event = { atMs: this.elapsedMs, ...happening };
    this.onTrace?.(event);
    if (this.run.measuring) for (const meter of this.meters.values()) meter.observe(event);
  }
}

export function runExperiment(scenario: Scenario, options: ExperimentOptions = {}): ExperimentResult {
  const experiment = new Experiment(scenario, options);
  experiment.runFor(Number.POSITIVE_INFINITY);
  return experiment.result();
}

export function describeViolation({ seed, atMs, invariant, message }: Violation): string {
  return `seed ${seed}, at ${(atMs / 1000).toFixed(2)} s, ${invariant}: ${message}`;
}
