/** A report as Markdown, for a terminal and for docs/performance.md. */
import { InputError } from "@nearfield/world";
import { z } from "zod";
import { markdownTable, shown } from "./markdown.ts";

const figure = z.number().nullish();
const bySide = <Value extends z.ZodType>(value: Value) =>
  z.object({ ours: value.nullish(), peer: value.nullish() }).optional().catch(undefined);
const Pace = z.object({
  ours: figure,
  peer: figure,
  ratio: figure,
  turnMs: z.number().optional(),
  spread: bySide(z.object({ min: figure, max: figure })),
  beside: bySide(z.record(z.string(), figure)),
  starved: z.array(z.string()).default([]),
});
const Row = Pace.extend({
  name: z.string(),
  unit: z.string(),
  target: z.number().optional().catch(undefined),
  blowMs: z.number().optional(),
  maxShare: z.number().optional(),
  note: z.string().default(""),
  otherPaces: z.array(Pace).default([]),
});
const Report = z.object({ rows: z.array(Row), machine: z.string().default("") });
type Row = z.infer<typeof Row>;

function withSpread(row: Row, side: "ours" | "peer"): string {
  const { min, max } = row.spread?.[side] ?? {};
  return shown(min) === shown(max) ? shown(row[side]) : `${shown(row[side])} (${shown(min)}–${shown(max)})`;
}

function paired({ beside }: Row, key: string): string {
  return `${shown(beside?.ours?.[key])} / ${shown(beside?.peer?.[key])}`;
}

function verdict({ target, ratio, starved }: Row): string {
  if (target === undefined) return "";
  if (typeof ratio !== "number") return `${target}×`;
  return `${target}×, ${ratio >= target ? "met" : "missed"}${starved.length > 0 ? ", starved" : ""}`;
}

type Columns = Readonly<Record<string, (row: Row) => string>>;

const BASIC: Columns = {
  Row: ({ name }) => `\`${name}\``,
  Unit: ({ unit }) => unit,
  Ours: (row) => withSpread(row, "ours"),
};
const RATIO: Columns = {
  ...BASIC,
  Peer: (row) => withSpread(row, "peer"),
  Ratio: ({ ratio }) => shown(ratio),
  Target: verdict,
};
const COMPARED: Columns = {
  ...RATIO,
  "Turn delay, ms": (row) => paired(row, "turnDelayMeanMs"),
  "Position error, tiles": (row) => paired(row, "positionErrorTiles"),
};
const FOUGHT: Columns = {
  ...RATIO,
  "Slowest hit, ms": (row) => paired(row, "hitDelayMaxMs"),
  "Hits in a window": (row) => paired(row, "hits"),
  "Share of blows missed": (row) => paired(row, "missedBlowShare"),
};
const BREAKDOWN: Columns = {
  Row: BASIC.Row as Columns[string],
  "Bytes down": (row) => paired(row, "wireBytesDown"),
  "Packets, both ways": (row) => paired(row, "wirePackets"),
  "Bytes between proxies": ({ beside }) => shown(beside?.ours?.betweenProxiesBytes),
  "Connections at the server": (row) => paired(row, "serverConnections"),
  "Server's µs": (row) => paired(row, "serverCpuUs"),
  "Proxies' µs": ({ beside }) => shown(beside?.ours?.proxyCpuUs),
};
const LEASED: Columns = {
  Row: BASIC.Row as Columns[string],
  Unit: BASIC.Unit as Columns[string],
  "With leases": (row) => withSpread(row, "ours"),
  Without: (row) => withSpread(row, "peer"),
  Share: ({ ratio }) => shown(ratio && 1 / ratio),
  Target: ({ maxShare = 1, ratio }) => `at most ${maxShare}, ${ratio && 1 / ratio <= maxShare ? "met" : "missed"}`,
};
const ALONE: Columns = { ...BASIC, Note: ({ note }) => note };

function table(title: string, columns: Columns, rows: readonly Row[]): string[] {
  if (rows.length === 0) return [];
  const cells = [Object.keys(columns), ...rows.map((row) => Object.values(columns).map((cell) => cell(row)))];
  const warnings = rows.flatMap(({ name, starved }) =>
    starved.length > 0 ? [`- \`${name}\` was starved (${starved.join("; ")}).`] : [],
  );
  return [`### ${title}`, markdownTable(cells), warnings.join("\n")];
}

/** Takes what `bench --json` prints. */
export function tablesOf(json: string): string {
  let report: z.infer<typeof Report>;
  try {
    report = Report.parse(JSON.parse(json));
  } catch {
    throw new InputError("Expected what `nearfield bench --json` prints.");
  }
  const compared = report.rows.filter(({ turnMs, target }) => turnMs !== undefined && target !== undefined);
  const fought = report.rows.filter(({ blowMs }) => blowMs !== undefined);
  const leased = report.rows.filter(({ maxShare }) => maxShare !== undefined);
  const paces = compared.flatMap((row) => [
    row,
    ...row.otherPaces.map((pace) => ({ ...row, ...pace, target: undefined })),
  ]);
  return [
    ...[...Map.groupBy(paces, ({ turnMs }) => turnMs)].flatMap(([turnMs, rows]) =>
      table(`Beside the peer, with a turn every ${shown(turnMs)} ms`, COMPARED, rows),
    ),
    ...table("Sword hits beside the peer", FOUGHT, fought),
    ...table(
      "What the wire and CPU rows are made of, per player",
      BREAKDOWN,
      compared.filter(({ name }) => name.startsWith("wire-")).map((row) => ({ ...row, starved: [] })),
    ),
    ...table("What movement leases save the servers", LEASED, leased),
    ...table(
      "Nearfield alone",
      ALONE,
      report.rows.filter((row) => ![compared, fought, leased].some((rows) => rows.includes(row))),
    ),
    report.machine && `Measured on ${report.machine}.`,
  ]
    .filter((part) => part !== "")
    .join("\n\n");
}
