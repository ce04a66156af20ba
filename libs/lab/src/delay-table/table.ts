/** The cells of a delay file, and the round trips that a grid or a list of pairs makes of them. */
import { cleanText } from "@nearfield/rules";
import { InputError } from "@nearfield/world";
import Papa from "papaparse";

export const MAX_MATRIX_SITES = 256;
const CELL_LIMIT = 80;

export const LAYOUT =
  'The first row names the sites, and each later row starts with one of them: ",A,B", "A,0,73", "B,74,0". ' +
  'Or list pairs under "from,to,rtt_ms".';

export interface Row {
  readonly line: number;
  /** Printable, and no longer than a site's name may be. */
  readonly cells: readonly string[];
  /** As written. */
  readonly texts: readonly string[];
}

export interface Table {
  readonly delimiter: string;
  /** Only those that hold something. */
  readonly rows: readonly Row[];
  readonly fault: InputError | undefined;
}

/** By row and column, with gaps. */
export type Given = readonly (readonly (number | undefined)[])[];

export interface Reading {
  readonly sites: string[];
  readonly given: Given;
  /** For each site, the row to blame for a gap. */
  readonly rows: readonly Row[];
}

export function faultAt({ line }: Pick<Row, "line">, reason: string): InputError {
  return new InputError(`line ${line}: ${reason}`);
}

export function firstFilled(row: Row): number {
  return row.cells.findIndex((cell) => cell !== "");
}

export function splitTable(text: string, delimiter: string): Table {
  const rows: Row[] = [];
  let fault: InputError | undefined;
  let line = 1;
  Papa.parse<string[]>(text, {
    delimiter,
    newline: "\n",
    step({ data: texts, errors: [error] }) {
      if (error) fault ??= faultAt({ line }, `${error.message}.`);
      const cells = texts.map((cell) => cell && cleanText(cell, CELL_LIMIT));
      if (cells.some((cell) => cell !== "")) rows.push({ line, cells, texts });
      line += texts.join("").split("\n").length;
    },
  });
  return { delimiter, rows, fault };
}
