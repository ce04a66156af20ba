import type { AdminView } from "@nearfield/control/admin-view";
import type { BotFigures, WatchOrders } from "@nearfield/crowd/bot-watch";
import { LIVE_METRICS } from "@nearfield/crowd/live-metrics";
import type { Authority, Mode } from "@nearfield/rules";
import { roundTripMsOf } from "@nearfield/runtime";
import type { AdminControls, ExportRequest, MatchControls, ServerEvent } from "@nearfield/server";
import {
  directDelaysMs,
  type EmulatedNetwork,
  type NetworkCatalogue,
  proxyNamesOf,
  routesOf,
  siteOf,
  viewOfNetwork,
} from "./emulated-network.ts";
import { matchCsv, matchJson, type WorldFacts } from "./match-export.ts";
import { MatchRecord, type Setup } from "./match-record.ts";
import { Tally } from "./tally.ts";

export interface AdminServiceOptions {
  readonly world: WorldFacts;
  readonly match: MatchControls;
  readonly networks: NetworkCatalogue;
  readonly network: EmulatedNetwork;
  /** The network or the watch's orders have changed, and the child processes must hear of it. */
  onChange(): void;
  /** By id. */
  renameProxies(names: readonly string[]): Promise<void>;
}

/** Carries out the admin's changes, and keeps the record of this match and of the last one. */
export class AdminService implements AdminControls {
  network: EmulatedNetwork;
  readonly #options: AdminServiceOptions;
  #current: MatchRecord;
  #last: MatchRecord | undefined;
  #tallies = 0;

  constructor(options: AdminServiceOptions) {
    this.#options = options;
    this.network = options.network;
    this.#current = this.#newRecord();
  }

  get watchOrders(): WatchOrders {
    return {
      tallies: this.#current.openTallies.map(({ id }) => id),
      directMs: directDelaysMs(this.network, this.#options.world.proxies),
    };
  }

  get #setup(): Setup {
    const { mode, authority } = this.#options.match.authority();
    return { mode, authority, network: this.network };
  }

  /** Notices the end of a match and the start of the next. Call it several times a second. */
  followMatch(): void {
    const { round, over } = this.#options.match.standings();
    const begun = round !== this.#current.number;
    if (!begun && over === this.#current.over) return;
    this.#current.end();
    this.#last = this.#current;
    if (begun) this.#current = this.#newRecord();
    this.#options.onChange();
  }

  handleServerEvent(event: ServerEvent): void {
    this.#current.handleServerEvent(event);
  }

  handleWorldShare(proxy: number, share: number): void {
    for (const tally of this.#current.openTallies) tally.addWorldShare(proxy, share);
  }

  handleStall(process: string, stallMs: number): void {
    for (const tally of this.#current.openTallies) tally.addStall(process, stallMs);
  }

  handleBotFigures(report: BotFigures): void {
    for (const record of [this.#current, this.#last]) record?.handleBotFigures(report);
  }

  handleBotsRestart(): void {
    this.#current.handleBotsRestart(this.#setup);
    this.#options.onChange();
  }

  setMode(mode: Mode, cells: Partial<Authority>): void {
    this.#options.match.setMode(mode, cells);
    this.#changed("mode");
  }

  async setNetwork(scenario: string | null, change: object): Promise<void> {
    this.network = await this.#options.networks.take(scenario, change);
    this.#changed("network");
    await this.#options.renameProxies(proxyNamesOf(this.network, this.#options.world.proxies));
  }

  view(): AdminView {
    const { world, match, networks } = this.#options;
    const { people, bots } = match.standings();
    return {
      map: world.mapName,
      people,
      bots,
      ...this.#setup,
      network: viewOfNetwork(this.network),
      scenarioNetwork: viewOfNetwork({ ...this.network, settings: this.network.scenarioSettings }),
      scenarios: networks.names,
      proxies: proxyNamesOf(this.network, world.proxies).map((name, id) => ({
        id,
        name,
        site: siteOf(this.network, id),
        serverRoundTripMs: roundTripMsOf(routesOf(this.network, id, 0).server),
      })),
      catalogue: LIVE_METRICS,
      match: this.#current.view(),
      lastMatch: this.#last?.number ?? null,
    };
  }

  export({ which, format }: ExportRequest): ReturnType<Required<AdminControls>["export"]> {
    const record = which === "current" ? this.#current : this.#last;
    if (!record) return undefined;
    const write = format === "csv" ? matchCsv : matchJson;
    return { fileName: `nearfield-match-${record.number}.${format}`, text: write(this.#options.world, record) };
  }

  #changed(cause: "mode" | "network"): void {
    this.#current.change(cause, this.#setup);
    this.#options.onChange();
  }

  #newRecord(): MatchRecord {
    const { match, world } = this.#options;
    return new MatchRecord(match.standings().round, this.#setup, () => new Tally(this.#tallies++, world.proxies));
  }
}
