/** Reads delays between sites from a file that a spreadsheet, R or a script saved: a grid, or a list of pairs. */
import { InputError } from "@nearfield/world";
import { findGridHeader, readGrid } from "./delay-table/grid.ts";
import { isDelay } from "./delay-table/numbers.ts";
import { findPairsHeader, readPairs } from "./delay-table/pairs.ts";
import { faultAt, LAYOUT, type Reading, type Row, splitTable, type Table } from "./delay-table/table.ts";

export { MAX_MATRIX_SITES } from "./delay-table/table.ts";
export const MAX_MATRIX_TEXT_LENGTH = 2 ** 20;

export interface DelayMatrix {
  readonly sites: string[];
  /** From the row's site to the column's and back, both in the order of `sites`. */
  readonly roundTripsMs: number[][];
}

export function parseDelayMatrix(text: string): DelayMatrix {
  if (text.length > MAX_MATRIX_TEXT_LENGTH) {
    throw new InputError(`The delay matrix is too large (over ${MAX_MATRIX_TEXT_LENGTH / 2 ** 20} MiB).`);
  }
  if (text.includes("\0")) throw new InputError('The delay matrix is not UTF-8 text. Save it as "CSV UTF-8".');
  const lines = text.replace(/\r\n?/g, "\n");
  const delimited = splitAtDelimiter(lines);
  // Spaces part cells only if nothing else does, since names and numbers may hold them.
  const reading = read(delimited) ?? read(splitTable(lines.replace(/ +/g, " ").replace(/^ | $/gm, ""), " "));
  if (reading) return { sites: reading.sites, roundTripsMs: complete(reading) };
  throw delimited.fault ?? new InputError(`No row of the delay matrix names the rows below it. ${LAYOUT}`);
}

/** A title or decimal commas mislead a guess from field counts, so the delimiter is the one that yields most delays. */
function splitAtDelimiter(lines: string): Table {
  let best = { table: splitTable("", ","), delays: -1 };
  for (const delimiter of ["\t", ";", ",", "|"].filter((candidate) => lines.includes(candidate))) {
    const table = splitTable(lines, delimiter);
    const delays = table.rows.reduce((sum, { cells }) => sum + cells.slice(1).filter(isDelay).length, 0);
    if (delays > best.delays) best = { table, delays };
  }
  return best.table;
}

/** Nothing if no row is a header. */
function read(table: Table): Reading | undefined {
  const pairsTop = findPairsHeader(table);
  const top = pairsTop >= 0 ? pairsTop : findGridHeader(table);
  if (top < 0) return undefined;
  if (table.fault) throw table.fault;
  return pairsTop >= 0 ? readPairs(table, top) : readGrid(table, top);
}

/** A table that gives each pair once is mirrored. In one that gives pairs both ways, a gap is taken for a mistake. */
function complete({ given, sites, rows }: Reading): number[][] {
  const bothWays = given.some((row, from) =>
    row.some((delayMs, to) => from !== to && delayMs !== undefined && given[to]?.[from] !== undefined),
  );
  return given.map((row, from) =>
    row.map((delayMs, to) => {
      const known = delayMs ?? (from === to ? 0 : bothWays ? undefined : given[to]?.[from]);
      if (known !== undefined) return known;
      throw faultAt(
        rows[from] as Row,
        `there is no round trip from ${sites[from]} to ${sites[to]}. Give every pair both ways, or every pair once.`,
      );
    }),
  );
}
