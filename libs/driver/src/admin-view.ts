/** What the admin API answers. Types only, so that a page can import them. */
import type { Authority, Mode } from "@nearfield/rules";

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
  readonly cause: "start" | "mode" | "network";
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
  /** The newest few, oldest first. */
  readonly spans: readonly SpanView[];
}

export interface MetricView {
  readonly name: string;
  readonly unit: string;
  readonly definition: string;
  readonly source: "bots" | "servers" | "proxies" | "machine";
}

export interface AdminView {
  readonly map: string;
  readonly people: number;
  readonly bots: number;
  readonly mode: Mode;
  readonly authority: Authority;
  readonly network: NetworkView;
  readonly scenarios: readonly string[];
  readonly proxies: readonly { readonly id: number; readonly site: string; readonly serverRoundTripMs: number }[];
  readonly catalogue: readonly MetricView[];
  readonly match: MatchView;
  /** The number of the last match that was played to its end. */
  readonly lastMatch: number | null;
}
