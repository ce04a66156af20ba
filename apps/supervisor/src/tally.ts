import type { Figures } from "@nearfield/control/admin-view";
import { LIVE_METRICS } from "@nearfield/crowd/live-metrics";
import { Mean, Measures } from "@nearfield/lab";
import type { ServerEvent } from "@nearfield/server";

const OF_BOTS = LIVE_METRICS.filter(({ source }) => source === "bots");
/** These add up over several processes. A mean or a percentile does not. */
const BOT_TOTALS = OF_BOTS.filter(({ name, unit }) => unit === "count" || name === "botSeconds").map(
  ({ name }) => name,
);

/** The metrics of one stretch of real time, put together from the servers, the proxies and the bots. */
export class Tally {
  /** Names it to the bots' process, which keeps its own part. */
  readonly id: number;
  readonly openedMs = performance.now();
  botFigures: Figures = {};
  readonly #measures: Measures;
  /** By process. */
  readonly #stalls = new Map<string, Mean>();
  /** The totals of the bots' processes that have died. */
  #earlierBots: Figures | undefined;
  #pickups = 0;
  #closedMs: number | undefined;

  constructor(id: number, proxies: number) {
    this.id = id;
    this.#measures = new Measures(proxies, () => 0);
  }

  get open(): boolean {
    return this.#closedMs === undefined;
  }

  get seconds(): number {
    return Math.round((this.#closedMs ?? performance.now()) - this.openedMs) / 1000;
  }

  get sinceBotsRestart(): string[] {
    return this.#earlierBots ? OF_BOTS.map(({ name }) => name).filter((name) => !BOT_TOTALS.includes(name)) : [];
  }

  get #botTotals(): Figures {
    const totalOf = (name: string): number => (this.#earlierBots?.[name] ?? 0) + (this.botFigures[name] ?? 0);
    return Object.fromEntries(BOT_TOTALS.map((name) => [name, totalOf(name)]));
  }

  /** The next process counts from nothing. */
  handleBotsRestart(): void {
    this.#earlierBots = this.#botTotals;
    this.botFigures = {};
  }

  close(): void {
    this.#closedMs ??= performance.now();
  }

  handleServerEvent(event: ServerEvent): void {
    const { counts, localPickups } = this.#measures;
    if (event.type === "take" && event.atOnce !== undefined) localPickups.add(Number(event.atOnce));
    if (event.type === "take") this.#pickups++;
    else if (event.type === "hit" && event.fatal) counts.kills++;
    else if (event.type === "handoff") counts[event.fast ? "fastHandoffs" : "slowHandoffs"]++;
  }

  addWorldShare(proxy: number, share: number): void {
    this.#measures.worldShares[proxy]?.add(share);
  }

  addStall(process: string, stallMs: number): void {
    const stalls = this.#stalls.get(process) ?? new Mean();
    this.#stalls.set(process, stalls);
    stalls.add(stallMs);
  }

  metrics(): Figures {
    const stalls = new Mean();
    for (const { value } of this.#stalls.values()) stalls.add(value ?? 0);
    const own: Figures = { ...this.#measures.metrics(), pickups: this.#pickups, stallMs: stalls.max };
    // With no bot in play, a count of zero would pass for a measurement.
    const bots = this.#botTotals.botSeconds ? { ...this.botFigures, ...this.#botTotals } : { botSeconds: 0 };
    const figures = (source: string): Figures => (source === "bots" ? bots : own);
    return Object.fromEntries(LIVE_METRICS.map(({ name, source }) => [name, figures(source)[name] ?? null]));
  }
}
