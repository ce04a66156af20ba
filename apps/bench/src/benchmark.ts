import { spreadOf } from "./spread.ts";

export type Side = "ours" | "peer";

export interface Row {
  readonly name: string;
  readonly unit: string;
  /** Null for a side that was not run, or that has no such figure. */
  readonly ours: number | null;
  readonly peer: number | null;
  /** Above 1, ours is better. */
  readonly ratio: number | null;
  readonly [detail: string]: unknown;
}

/** Whatever is left out takes the benchmark's own default, which is the size that its rows are defined at. */
export interface BenchOptions {
  readonly players?: number | undefined;
  /** The length of one measured window. */
  readonly seconds?: number | undefined;
  /** How many windows, or runs. */
  readonly repeats?: number | undefined;
  readonly warmUp?: number | undefined;
  readonly side?: Side | undefined;
  /** The mean times between a bot's turns, in ms. The first gives the row's own figures. */
  readonly turnMs?: readonly number[] | undefined;
  /** False runs the peer without TLS. */
  readonly tls?: boolean | undefined;
  /** A folder for a CPU profile of each measured process. */
  readonly cpuProf?: string | undefined;
  progress(text: string): void;
}

/** One run, which may serve several rows. Its name asks for them all. */
export interface Benchmark {
  readonly name: string;
  readonly rows: readonly string[];
  /** It runs only when it is named. */
  readonly onRequest?: boolean;
  run(options: BenchOptions): Promise<Row[]>;
}

export function ratioOf(ours: number | null, peer: number | null, better: "lower" | "higher"): number | null {
  if (!ours || !peer) return null;
  return better === "lower" ? peer / ours : ours / peer;
}

/** For a figure that the peer has no match for. */
export function rowAlone(name: string, unit: string, samples: readonly number[], note: string): Row {
  const spread = spreadOf(samples);
  return { name, unit, ours: spread.median, peer: null, ratio: null, spread: { ours: spread }, note };
}
