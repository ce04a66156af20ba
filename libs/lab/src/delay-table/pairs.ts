/** A list with one pair of sites to a row, such as `from,to,rtt_ms`. */
import { describingCells, labelOf, measureOf, namesDelay } from "./measure.ts";
import { delayReader, isDelay } from "./numbers.ts";
import { faultAt, MAX_MATRIX_SITES, type Reading, type Row, type Table } from "./table.ts";

const PLACE = "(?:site|city|region|node|host|location|name|var)";
const FROM = new RegExp(`^(?:(?:from|src|source|origin)(?:[ _.-]?${PLACE})?|${PLACE}[ _.-]?(?:from|a|1))$`, "i");
const TO = new RegExp(`^(?:(?:to|dst|dest|destination|target)(?:[ _.-]?${PLACE})?|${PLACE}[ _.-]?(?:to|b|2))$`, "i");

function columnOf({ cells }: Row, heading: RegExp): number {
  return cells.findIndex((cell) => heading.test(cell));
}

export function findPairsHeader({ rows }: Table): number {
  const top = rows.findIndex(
    (row) => columnOf(row, FROM) >= 0 && columnOf(row, TO) >= 0 && row.cells.filter(Boolean).length > 2,
  );
  const header = rows[top];
  if (!header) return -1;
  // The sites of a grid may be called "Site A" and "Site B", and then they name rows too.
  const name = header.cells[columnOf(header, TO)]?.toLowerCase();
  const namesRow = (row: Row): boolean => row.cells.find(Boolean)?.toLowerCase() === name;
  return rows.slice(top + 1).some(namesRow) ? -1 : top;
}

/** R numbers its rows, and writes no heading above the numbers. */
function shiftOf(header: Row, body: readonly Row[]): number {
  const isNumbered = ({ cells }: Row): boolean =>
    cells.length === header.cells.length + 1 && /^\d+$/.test(cells[0] ?? "");
  return body.every(isNumbered) && new Set(body.map(({ cells }) => cells[0])).size === body.length ? 1 : 0;
}

function delayColumnOf(header: Row, siteColumns: readonly number[]): number {
  const others = [...header.cells.keys()].filter((column) => header.cells[column] && !siteColumns.includes(column));
  const named = others.filter((column) => namesDelay(header.cells[column] ?? ""));
  const [column, ...rivals] = named.length > 0 ? named : others;
  if (column !== undefined && rivals.length === 0) return column;
  const headings = [column, ...rivals].slice(0, 5).map((rival) => `"${header.cells[rival ?? 0]}"`);
  throw faultAt(header, `the delays may be under ${headings.join(" or ")}. Keep one such column, such as "rtt_ms".`);
}

export function readPairs({ rows, delimiter }: Table, top: number): Reading {
  const header = rows[top] as Row;
  const body = rows.slice(top + 1);
  const shift = shiftOf(header, body);
  const cell = (row: Row, column: number): string => row.cells[column + shift] ?? "";
  const siteColumns = [FROM, TO].map((heading) => columnOf(header, heading));
  const delayColumn = delayColumnOf(header, siteColumns);
  const isPair = (row: Row): boolean =>
    isDelay(cell(row, delayColumn)) ||
    (row.cells.length > delayColumn + shift && siteColumns.every((column) => cell(row, column) !== ""));
  const pairs = body.filter(isPair);
  const measure = measureOf([
    ...rows.slice(0, top).map((row) => labelOf(row, "title")),
    labelOf(header, "heading", header.texts.slice(delayColumn, delayColumn + 1)),
    ...describingCells(header, pairs, shift),
    ...body.filter((row) => !isPair(row)).map((row) => labelOf(row, "note")),
  ]);
  const readDelay = delayReader(
    pairs.map((row) => cell(row, delayColumn)),
    delimiter,
    measure,
  );

  const sites = new Map<string, { index: number; name: string; row: Row }>();
  const siteAt = (row: Row, column: number): number => {
    const name = cell(row, column);
    if (name === "") throw faultAt(row, `there is no site under ${header.cells[column]}.`);
    const site = sites.get(name.toLowerCase()) ?? { index: sites.size, name, row };
    if (site.index === MAX_MATRIX_SITES)
      throw faultAt(row, `"${name}" is one site too many: the limit is ${MAX_MATRIX_SITES}.`);
    sites.set(name.toLowerCase(), site);
    return site.index;
  };
  const delays = new Map<string, { line: number; delayMs: number | undefined }>();
  for (const row of pairs) {
    const stray = row.cells
      .slice(shift)
      .find((text, column) => text !== "" && column > delayColumn && !header.cells[column]);
    if (stray) throw faultAt(row, `"${stray}" is under no heading. If it follows a decimal comma, quote the number.`);
    const key = siteColumns.map((column) => siteAt(row, column)).join();
    const earlier = delays.get(key);
    if (earlier) {
      const pair = siteColumns.map((column) => cell(row, column)).join(" to ");
      throw faultAt(row, `${pair} is already given, on line ${earlier.line}.`);
    }
    const delayMs = readDelay(cell(row, delayColumn), row, `under ${header.cells[delayColumn]}`);
    delays.set(key, { line: row.line, delayMs });
  }
  const found = [...sites.values()];
  if (found.length < 2) throw faultAt(header, "a delay matrix needs at least two sites.");
  return {
    sites: found.map(({ name }) => name),
    given: found.map((from) => found.map((to) => delays.get(`${from.index},${to.index}`)?.delayMs)),
    rows: found.map(({ row }) => row),
  };
}
