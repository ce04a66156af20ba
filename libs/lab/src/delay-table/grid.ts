/** A table as a spreadsheet saves it: sites across the top and down the side. */
import { describingCells, type Label, labelOf, measureOf, splitSiteName } from "./measure.ts";
import { delayReader, isDelay, NO_VALUE } from "./numbers.ts";
import {
  faultAt,
  firstFilled,
  type Given,
  LAYOUT,
  MAX_MATRIX_SITES,
  type Reading,
  type Row,
  type Table,
} from "./table.ts";

interface Site {
  readonly name: string;
  readonly column: number;
}

interface Layout {
  readonly nameColumn: number;
  /** How many columns early the header starts. */
  readonly shift: number;
  readonly sites: readonly Site[];
  readonly remarkColumns: readonly number[];
}

/** In the names of a data frame's columns, R puts points for spaces and hyphens. */
function keyOf(cell: string): string {
  return splitSiteName(cell)
    .name.toLowerCase()
    .replace(/(?<=.)[ -]/g, ".");
}

/** The header is the row that names most of the rows below it. Whatever stands above it is a title. */
export function findGridHeader({ rows }: Table): number {
  const lastRowOf = new Map(rows.map((row, index) => [keyOf(row.cells[firstFilled(row)] ?? ""), index]));
  let best = { index: -1, named: 0 };
  rows.forEach(({ cells }, index) => {
    const filled = new Set(cells.filter((cell) => cell !== "").map(keyOf));
    const named = [...filled].filter((key) => (lastRowOf.get(key) ?? -1) > index).length;
    if (filled.size > 1 && named > best.named) best = { index, named };
  });
  return best.index;
}

export function readGrid({ rows, delimiter }: Table, top: number): Reading {
  const header = rows[top] as Row;
  const body = rows.slice(top + 1);
  const layout = readLayout(header, body);
  const { sites, nameColumn } = layout;
  const ordered = rowsOfSites(layout, header, body);
  const siteRows = new Set(ordered);
  const measure = measureOf([
    ...rows.slice(0, top).map((row) => labelOf(row, "title")),
    ...headingsOf(layout, header, ordered),
    ...body.filter((row) => !siteRows.has(row)).map((row) => labelOf(row, "note")),
  ]);
  const cellsOf = (row: Row): string[] => sites.map(({ column }) => row.cells[column] ?? "");
  const readDelay = delayReader(ordered.flatMap(cellsOf), delimiter, measure);
  const given = ordered.map((row) => cellsOf(row).map((cell, to) => readDelay(cell, row, `under ${sites[to]?.name}`)));
  const names = sites.map(({ name }, index) => {
    const rowName = splitSiteName(ordered[index]?.cells[nameColumn] ?? "").name;
    return rowName.toLowerCase() === name.toLowerCase() ? name : rowName;
  });
  return { sites: names, given: withoutPadding(given), rows: ordered };
}

function headingsOf({ nameColumn, shift, sites }: Layout, header: Row, siteRows: readonly Row[]): Label[] {
  const suffixOf = (row: Row, column: number): string => splitSiteName(row.cells[column] ?? "").suffix;
  const doubtful = siteRows.find((row) => /^[un]s$/.test(suffixOf(row, nameColumn)));
  if (doubtful) {
    const name = doubtful.cells[nameColumn];
    throw faultAt(
      doubtful,
      `"${name}" may end in a unit or a place. Put a unit in the corner, and a place in capitals.`,
    );
  }
  return [
    labelOf(header, "heading", header.texts.slice(0, nameColumn + 1 - shift)),
    ...sites.map(({ column }) => labelOf(header, "heading", [suffixOf(header, column - shift)])),
    ...siteRows.map((row) => labelOf(row, "heading", [suffixOf(row, nameColumn)])),
    ...describingCells(header, siteRows, shift),
  ];
}

function readLayout(header: Row, body: readonly Row[]): Layout {
  const named = new Set(header.cells.map(keyOf));
  const siteRows = body.filter((row) => named.has(keyOf(row.cells[firstFilled(row)] ?? "")));
  const nameColumn = firstFilled(siteRows[0] as Row);
  const rowKeys = new Set(siteRows.map((row) => keyOf(row.cells[nameColumn] ?? "")));
  // R writes no cell above the row names, so its header starts one column early.
  const corner = keyOf(header.cells[nameColumn] ?? "");
  const cornerIsSite =
    rowKeys.has(corner) && header.cells.findLastIndex((cell) => keyOf(cell) === corner) === nameColumn;
  // Without names, the first row of a symmetric table would pass for them, since it repeats the first column.
  if (!cornerIsSite && corner !== "" && header.cells.every((cell) => isDelay(cell) || NO_VALUE.test(cell))) {
    throw faultAt(header, `these are round trips with no names of sites. ${LAYOUT}`);
  }
  const shift = cornerIsSite ? 1 : 0;
  const headed = header.cells
    .map((cell, index) => ({ name: splitSiteName(cell).name, column: index + shift }))
    .filter(({ name, column }) => name !== "" && column > nameColumn);
  if (headed.length > MAX_MATRIX_SITES) {
    throw faultAt(header, `there are ${headed.length} columns of sites, and the limit is ${MAX_MATRIX_SITES}.`);
  }
  const holdsRemarks = ({ name, column }: Site): boolean => {
    if (rowKeys.has(keyOf(name))) return false;
    const cells = siteRows.flatMap((row) => row.cells[column] || []);
    return !cells.some(isDelay) && cells.some((cell) => !NO_VALUE.test(cell));
  };
  const remarks = headed.filter(holdsRemarks);
  const sites = headed.filter((column) => !remarks.includes(column));

  if (sites.length < 2) throw faultAt(header, `a delay matrix needs at least two sites. ${LAYOUT}`);
  const keys = sites.map(({ name }) => keyOf(name));
  const twice = sites.find(({ name }, index) => keys.indexOf(keyOf(name)) < index);
  if (twice) throw faultAt(header, `"${twice.name}" names two columns.`);
  return { nameColumn, shift, sites, remarkColumns: remarks.map(({ column }) => column) };
}

function rowsOfSites({ nameColumn, sites, remarkColumns }: Layout, header: Row, body: readonly Row[]): Row[] {
  const keys = new Set(sites.map(({ name }) => keyOf(name)));
  const columns = new Set([nameColumn, ...remarkColumns, ...sites.map(({ column }) => column)]);
  const found = new Map<string, Row>();
  for (const row of body) {
    const name = row.cells[nameColumn] ?? "";
    if (!keys.has(keyOf(name))) {
      const isNote = !sites.some(({ column }) => column < row.cells.length && isDelay(row.cells[column] ?? ""));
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
