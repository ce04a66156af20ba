/** Reads round trips between sites from a table as a spreadsheet saves it: sites across the top and down the side. */
import { cleanText } from "@nearfield/rules";
import { InputError } from "@nearfield/world";
import Papa from "papaparse";

export const MAX_MATRIX_SITES = 256;
export const MAX_MATRIX_TEXT_LENGTH = 2 ** 20;
const MAX_ROUND_TRIP_MS = 9999;
const SITE_NAME_LIMIT = 80;

export interface DelayMatrix {
  readonly sites: string[];
  /** From the row's site to the column's and back, both in the order of `sites`. */
  readonly roundTripsMs: number[][];
}

interface Row {
  readonly line: number;
  readonly cells: readonly string[];
  readonly fault: string | undefined;
}

interface Site {
  readonly name: string;
  readonly column: number;
}

interface Layout {
  readonly nameColumn: number;
  readonly sites: readonly Site[];
  readonly remarkColumns: readonly number[];
}

type Mark = "." | ",";
/** By row and column, with gaps. */
type Given = readonly (readonly (number | undefined)[])[];

const LAYOUT = 'The first row names the sites, and each later row starts with one of them: ",A,B", "A,0,73", "B,74,0".';
const NO_VALUE = /^(|[-–—x]|#?n\/?a|nan|null)$/i;
const UNIT = /\s*(ms|msec|milliseconds?)\.?$/i;
const UNIT_IN_NAME = /\s*[([]ms[)\]]$/i;
const DECIMAL = /^\+?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i;
/** A thousands separator that cannot be a decimal mark. Two digits before it would be over the limit. */
const GROUPED = /^([1-9])(?:[ '’](\d{3}(?:[.,]\d+)?)|,(\d{3}\.\d+)|\.(\d{3},\d+))$/;
const AMBIGUOUS = /^[1-9][.,]\d{3}$/;

export function parseDelayMatrix(text: string): DelayMatrix {
  if (text.length > MAX_MATRIX_TEXT_LENGTH) {
    throw new InputError(`The delay matrix is too large (over ${MAX_MATRIX_TEXT_LENGTH / 2 ** 20} MiB).`);
  }
  if (text.includes("\0")) throw new InputError('The delay matrix is not UTF-8 text. Save it as "CSV UTF-8".');
  const { delimiter, rows } = splitIntoRows(text);
  const broken = rows.find((row) => row.fault);
  if (broken) throw faultAt(broken, `${broken.fault}.`);

  const top = findHeader(rows);
  const header = rows[top] as Row;
  const body = rows.slice(top + 1);
  const layout = readLayout(header, body);
  const { sites } = layout;
  const ordered = rowsOfSites(layout, header, body);
  const texts = ordered.map((row) => sites.map(({ column }) => (row.cells[column] ?? "").replace(UNIT, "")));
  const mark = decimalMarkOf(texts.flat(), delimiter);
  const given = ordered.map((row, from) =>
    sites.map((site, to) => readDelay(texts[from]?.[to] ?? "", mark, row, site)),
  );
  return { sites: sites.map(({ name }) => name), roundTripsMs: complete(withoutPadding(given), sites, ordered) };
}

function faultAt(row: Row, reason: string): InputError {
  return new InputError(`line ${row.line}: ${reason}`);
}

function keyOf(name: string): string {
  return name.replace(UNIT_IN_NAME, "").toLowerCase();
}

function isDelay(cell: string): boolean {
  return DECIMAL.test(cell.replace(UNIT, ""));
}

function firstFilled(row: Row): number {
  return row.cells.findIndex((cell) => cell !== "");
}

/** A title or decimal commas mislead a guess from field counts, so the delimiter is the one that yields most delays. */
function splitIntoRows(text: string): { delimiter: string; rows: Row[] } {
  const lines = text.replace(/\r\n?/g, "\n");
  const readings = ["\t", ";", ",", "|"].map((delimiter) => {
    const { data, errors } = Papa.parse<string[]>(lines, { delimiter, newline: "\n" });
    const faults = new Map(errors.map(({ row, message }) => [row, message]));
    let nextLine = 1;
    const rows = data.map((cells, index): Row => {
      const line = nextLine;
      nextLine += cells.join("").split("\n").length;
      return { line, cells: cells.map((cell) => cleanText(cell, SITE_NAME_LIMIT)), fault: faults.get(index) };
    });
    const delays = rows.flatMap(({ cells }) => cells.slice(1)).filter(isDelay);
    return { delimiter, rows: rows.filter((row) => row.fault || firstFilled(row) >= 0), delays: delays.length };
  });
  return readings.reduce((best, reading) => (reading.delays > best.delays ? reading : best));
}

/** The header is the row that names most of the rows below it. Whatever stands above it is a title. */
function findHeader(rows: readonly Row[]): number {
  const lastRowOf = new Map(rows.map((row, index) => [keyOf(row.cells[firstFilled(row)] ?? ""), index]));
  let best = { index: -1, named: 0 };
  rows.forEach(({ cells }, index) => {
    const filled = new Set(cells.filter((cell) => cell !== "").map(keyOf));
    const named = [...filled].filter((key) => (lastRowOf.get(key) ?? -1) > index).length;
    if (filled.size > 1 && named > best.named) best = { index, named };
  });
  if (best.index < 0) throw new InputError(`No row of the delay matrix names the rows below it. ${LAYOUT}`);
  return best.index;
}

function readLayout(header: Row, body: readonly Row[]): Layout {
  const named = new Set(header.cells.map(keyOf));
  const siteRows = body.filter((row) => named.has(keyOf(row.cells[firstFilled(row)] ?? "")));
  const nameColumn = firstFilled(siteRows[0] as Row);
  // R writes no cell above the row names, so its header starts one column early.
  const corner = keyOf(header.cells[nameColumn] ?? "");
  const cornerIsSite =
    siteRows.some((row) => keyOf(row.cells[nameColumn] ?? "") === corner) &&
    header.cells.findLastIndex((cell) => keyOf(cell) === corner) === nameColumn;
  // Without names, the first row of a symmetric table would pass for them, since it repeats the first column.
  if (!cornerIsSite && corner !== "" && header.cells.every((cell) => isDelay(cell) || NO_VALUE.test(cell))) {
    throw faultAt(header, `these are round trips with no names of sites. ${LAYOUT}`);
  }
  const headed = header.cells
    .map((cell, index) => ({ name: cell.replace(UNIT_IN_NAME, ""), column: cornerIsSite ? index + 1 : index }))
    .filter(({ name, column }) => name !== "" && column > nameColumn);
  if (headed.length > MAX_MATRIX_SITES) {
    throw faultAt(header, `there are ${headed.length} columns of sites, and the limit is ${MAX_MATRIX_SITES}.`);
  }
  const rowKeys = new Set(siteRows.map((row) => keyOf(row.cells[nameColumn] ?? "")));
  const holdsRemarks = ({ name, column }: Site): boolean => {
    if (rowKeys.has(keyOf(name))) return false;
    const cells = siteRows.map((row) => row.cells[column] ?? "");
    return !cells.some(isDelay) && cells.some((cell) => !NO_VALUE.test(cell));
  };
  const sites = headed.filter((column) => !holdsRemarks(column));

  if (sites.length < 2) throw faultAt(header, `a delay matrix needs at least two sites. ${LAYOUT}`);
  const twice = sites.find(({ name }, index) => sites.findIndex((other) => keyOf(other.name) === keyOf(name)) < index);
  if (twice) throw faultAt(header, `"${twice.name}" names two columns.`);
  return { nameColumn, sites, remarkColumns: headed.filter(holdsRemarks).map(({ column }) => column) };
}

function rowsOfSites({ nameColumn, sites, remarkColumns }: Layout, header: Row, body: readonly Row[]): Row[] {
  const keys = new Set(sites.map(({ name }) => keyOf(name)));
  const columns = new Set([nameColumn, ...remarkColumns, ...sites.map(({ column }) => column)]);
  const found = new Map<string, Row>();
  for (const row of body) {
    const name = row.cells[nameColumn] ?? "";
    if (!keys.has(keyOf(name))) {
      const isNote = !sites.some(({ column }) => isDelay(row.cells[column] ?? ""));
      if (isNote) continue;
      throw faultAt(row, `"${name}" is not one of the sites named on line ${header.line}. ${LAYOUT}`);
    }
    const earlier = found.get(keyOf(name));
    if (earlier) throw faultAt(row, `"${name}" already has a row, on line ${earlier.line}.`);
    const stray = row.cells.find((cell, column) => cell !== "" && !columns.has(column));
    if (stray) throw faultAt(row, `"${stray}" is under no site. If it follows a decimal comma, quote the number.`);
    found.set(keyOf(name), row);
  }
  return sites.map(({ name }) => {
    const row = found.get(keyOf(name));
    if (!row) throw faultAt(header, `"${name}" has a column but no row. ${LAYOUT}`);
    return row;
  });
}

/** The mark that the file's unmistakable numbers use, if they agree. */
function decimalMarkOf(texts: readonly string[], delimiter: string): Mark | undefined {
  const marks = new Set(
    texts.filter((text) => !AMBIGUOUS.test(text)).flatMap((text) => text.match(/[.,](?=\d+$)/) ?? []),
  );
  if (marks.size === 1) return [...marks][0] as Mark;
  const commaOnlySeparates = delimiter === "," && !texts.some((text) => text.includes(","));
  return commaOnlySeparates ? "." : undefined;
}

function readDelay(text: string, mark: Mark | undefined, row: Row, site: Site): number | undefined {
  if (NO_VALUE.test(text)) return undefined;
  const refusal = (reason: string) => faultAt(row, `"${row.cells[site.column]}" under ${site.name} ${reason}.`);
  let plain = text.replace(GROUPED, "$1$2$3$4");
  if (AMBIGUOUS.test(text)) {
    const whole = text.replace(/[.,]/, "");
    if (!mark)
      throw refusal(`may be ${whole} ms or about ${Math.round(Number(whole) / 1000)} ms. Write ${whole} or ${text}0`);
    if (!text.includes(mark)) plain = whole;
  }
  if (!DECIMAL.test(plain)) throw refusal("is not a round trip: give milliseconds, from 0 up");
  const delayMs = Number(plain.replace(",", "."));
  if (delayMs > MAX_ROUND_TRIP_MS) throw refusal(`is over the limit of ${MAX_ROUND_TRIP_MS} ms`);
  return delayMs;
}

/** Numerical programs fill the unused triangle with zeros, and no round trip takes time in one direction only. */
function withoutPadding(given: Given): Given {
  const isPadding = (side: number): boolean =>
    given.every((row, from) => row.every((delayMs, to) => Math.sign(to - from) !== side || delayMs === 0));
  const [side, ...others] = [-1, 1].filter(isPadding);
  if (others.length > 0) return given;
  const isBlank = (from: number, to: number): boolean =>
    Math.sign(to - from) === side && given[to]?.[from] !== undefined;
  return given.map((row, from) => row.map((delayMs, to) => (isBlank(from, to) ? undefined : delayMs)));
}

/** A table that gives each pair once is mirrored. In one that gives pairs both ways, a gap is taken for a mistake. */
function complete(given: Given, sites: readonly Site[], rows: readonly Row[]): number[][] {
  const bothWays = given.some((row, from) =>
    row.some((delayMs, to) => from !== to && delayMs !== undefined && given[to]?.[from] !== undefined),
  );
  return given.map((row, from) =>
    row.map((delayMs, to) => {
      const known = delayMs ?? (from === to ? 0 : bothWays ? undefined : given[to]?.[from]);
      if (known !== undefined) return known;
      throw faultAt(
        rows[from] as Row,
        `there is no round trip from ${sites[from]?.name} to ${sites[to]?.name}. Fill the whole table, or one triangle.`,
      );
    }),
  );
}
