/** What the admin API answers. Types only, so that a page can import them. */
import type { Authority, Mode, Offence, ProxyOffence, Settings } from "@nearfield/rules";
import type { Work } from "@nearfield/runtime";
import type { ProxyCensus } from "./census.ts";
import type { ClusterView, RoomView } from "./cluster-view.ts";
import type { RefusedProxy } from "./rulebook.ts";

/** What is set on top of a scenario's network. The API takes every key that a scenario's schedule may change. */
export interface NetworkDials {
  readonly delayScale: number;
  readonly lastMileMs: number;
  readonly extraServerMs: number;
  readonly jitterMs: number;
  readonly loss: number;
}

export interface NetworkView extends NetworkDials {
  /** Null for no scenario: every proxy is beside the servers. */
  readonly scenario: string | null;
  readonly serverSite: string;
  readonly credit: string | undefined;
}

/** Null where there was nothing to measure. */
export type Figures = Readonly<Record<string, number | null>>;

/** A stretch of a match in which neither mode nor network changed. */
export interface SpanView {
  readonly number: number;
  /** `bots`: their process died, and was started again. */
  readonly cause: "start" | "mode" | "network" | "bots";
  readonly fromSeconds: number;
  readonly seconds: number;
  readonly mode: Mode;
  readonly authority: Authority;
  readonly network: NetworkView;
  readonly metrics: Figures;
}

export interface MatchView {
  readonly number: number;
  readonly over: boolean;
  readonly seconds: number;
  readonly metrics: Figures;
  /** Those of `metrics` that cover only the time since the bots' process was last started again. */
  readonly sinceBotsRestart: readonly string[];
  /** Oldest first, without those that lasted only a moment. */
  readonly spans: readonly SpanView[];
}

export interface MetricView {
  readonly name: string;
  readonly unit: string;
  readonly definition: string;
  readonly source: "bots" | "servers" | "proxies" | "machine";
}

/** All that a deployed world says of its match. */
export interface MatchSummary {
  readonly map: string;
  readonly people: number;
  readonly bots: number;
  readonly mode: Mode;
  readonly authority: Authority;
}

/** A world on one machine also emulates a network and measures its matches. */
export interface AdminView extends MatchSummary {
  readonly network: NetworkView;
  /** As its scenario has it, before the admin's changes. */
  readonly scenarioNetwork: NetworkView;
  readonly scenarios: readonly string[];
  readonly proxies: readonly {
    readonly id: number;
    readonly name: string;
    readonly site: string;
    readonly serverRoundTripMs: number;
  }[];
  readonly catalogue: readonly MetricView[];
  readonly match: MatchView;
  /** The number of the last match that was played to its end. */
  readonly lastMatch: number | null;
}

/** A server has caught the proxy contradicting itself, so it decides nothing for now. */
export interface BlameView {
  readonly offence: ProxyOffence;
  /** The offence, as a sentence. */
  readonly evidence: string;
  readonly leftSeconds: number;
}

export interface ProxyView {
  readonly id: number;
  readonly name: string;
  readonly state: "listed" | "draining" | "away";
  readonly players: number;
  readonly relayedSockets: number;
  readonly blame: BlameView | null;
}

export interface PlayerView {
  readonly avatar: number;
  readonly name: string;
  readonly team: number;
  /** As the player says. */
  readonly bot: boolean;
  readonly score: number;
  /** Null while the player is away. */
  readonly proxy: number | null;
  /** An IPv4 address or an IPv6 /64. Null where the proxy gave none. */
  readonly source: string | null;
  /** The source is a forwarder's, or this machine's, and cannot be banned. */
  readonly forwarded: boolean;
  readonly strikes: readonly Offence[];
  readonly muted: boolean;
}

export interface BanView {
  readonly id: string;
  readonly name: string;
  readonly source: string;
  readonly since: string;
  /** Without it, the ban holds until it is lifted. */
  readonly until?: string | undefined;
}

export interface RosterView {
  /** Every proxy whose token stands. */
  readonly proxies: readonly ProxyView[];
  readonly players: readonly PlayerView[];
  readonly bans: readonly BanView[];
}

export interface ServerHealth {
  readonly id: number;
  /** The process that holds it. Null while none does, and then its regions stand still. */
  readonly process: string | null;
  /** The share of the time spent in its core. */
  readonly busy: number | null;
  readonly regions: number;
  readonly avatars: number;
  readonly proxies: number;
  /** Pairs of one of its regions and a proxy that holds it. */
  readonly subscriptions: number;
}

export interface ProcessHealth {
  readonly id: string;
  readonly url: string | null;
  /** One that went without handing its rooms over is shown for ten minutes. */
  readonly state: "running" | "gone";
  readonly silentSeconds: number;
  /** The share of the time in which its event loop was at work. */
  readonly busy: number | null;
  readonly rooms: readonly string[];
  /** Of each room. */
  readonly work: readonly Work[];
}

export interface ProxyHealth extends Omit<ProxyView, "state"> {
  /** A silent proxy is still connected, and has stopped reporting. */
  readonly state: ProxyView["state"] | "silent";
  /** Null for one that has not been seen in this run of the world. */
  readonly silentSeconds: number | null;
  /** Held by its players. */
  readonly strikes: number;
  /** As the proxy says. Null while it is away or silent. */
  readonly census: ProxyCensus | null;
  /** Its players' records by each path, over the last ten seconds. */
  readonly recentRecords: { readonly fast: number; readonly slow: number };
  /** Its share of one core over the same seconds. Null until it has reported twice. */
  readonly recentCpuShare: number | null;
}

export interface CensusView {
  /** A replicated world has no `servers`, and its `regions` are as its proxies report them. */
  readonly topology: Settings["topology"];
  readonly widthTiles: number;
  readonly heightTiles: number;
  readonly columns: number;
  /** The server of each region, row by row. */
  readonly owners: readonly number[];
  /** Only those with an avatar or a subscriber. */
  readonly regions: RoomView["regions"];
  readonly redis: ClusterView["redis"];
  readonly processes: readonly ProcessHealth[];
  readonly servers: readonly ServerHealth[];
  readonly proxies: readonly ProxyHealth[];
  /** Proxies with a good token that could not join, and why. */
  readonly refused: readonly RefusedProxy[];
}
