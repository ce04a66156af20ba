/** A match's metrics as a file that says by itself how they came about. */
import { createHash } from "node:crypto";
import { LIVE_METRICS } from "@nearfield/crowd/live-metrics";
import type { Settings } from "@nearfield/rules";
import Papa from "papaparse";
import manifest from "../../../package.json" with { type: "json" };
import type { MatchRecord } from "./match-record.ts";

const FORMAT_VERSION = 1;
/** Without it, Excel reads UTF-8 as the system's code page. */
const BYTE_ORDER_MARK = "\ufeff";

/** What stays the same for as long as a world runs. */
export interface WorldFacts {
  readonly mapName: string;
  readonly mapText: string;
  readonly settings: Settings;
  readonly bots: number;
  readonly proxies: number;
}

function describe({ mapName, mapText, settings, bots, proxies }: WorldFacts, record: MatchRecord) {
  const { mode: _mode, authority: _authority, seed, ...fixed } = settings;
  const { number, ...match } = record.describe(({ scenario, settings: { driftPpm, ...emulated } }) => ({
    scenario,
    ...emulated,
  }));
  return {
    formatVersion: FORMAT_VERSION,
    version: manifest.version,
    node: process.version,
    map: mapName,
    mapSha256: createHash("sha256").update(mapText).digest("hex"),
    seed,
    settings: { ...fixed, ...(settings.topology === "replicated" && { servers: 0 }), bots, proxies },
    match: number,
    startedAt: record.startedAt,
    ...match,
  };
}

export function matchJson(world: WorldFacts, record: MatchRecord): string {
  return `${JSON.stringify({ ...describe(world, record), catalogue: LIVE_METRICS }, null, 1)}\n`;
}

function prefixed(prefix: string, values: object): Record<string, unknown> {
  const cell = (value: unknown): unknown => (Array.isArray(value) ? value.join("; ") : value);
  return Object.fromEntries(Object.entries(values).map(([key, value]) => [`${prefix}.${key}`, cell(value)]));
}

/** One row for each metric of each span, and of the whole match as span `all`. Only the JSON has the delay matrix. */
export function matchCsv(world: WorldFacts, record: MatchRecord): string {
  const { settings, seconds, metrics, sinceBotsRestart, spans, ...facts } = describe(world, record);
  const stretches = [
    ...spans.map(({ number, authority, network: { matrix, ...network }, ...span }) => ({
      span: number,
      ...span,
      ...prefixed("authority", authority),
      ...prefixed("network", { ...network, credit: matrix.credit }),
    })),
    { span: "all", fromSeconds: 0, seconds, metrics },
  ];
  const rows = stretches.flatMap(({ span, metrics, ...stretch }) =>
    LIVE_METRICS.map(({ name, unit, source }) => ({
      ...{ span, metric: name, value: metrics[name], unit, source },
      ...stretch,
      ...facts,
      ...prefixed("settings", settings),
    })),
  );
  const columns = [...new Set(rows.flatMap(Object.keys))];
  // Text that a spreadsheet would run as a formula gets an apostrophe in front.
  return `${BYTE_ORDER_MARK}${Papa.unparse(rows, { columns, escapeFormulae: /^[=+\-@\t\r]/ })}\r\n`;
}
