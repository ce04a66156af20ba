/** Reads a cell as a round trip in ms, however its number is written. */
import type { Measure } from "./measure.ts";
import { faultAt, type Row } from "./table.ts";
import { type Unit, unitNamed } from "./units.ts";

const MAX_ROUND_TRIP_MS = 9999;
/** Drops the binary dust of a conversion, so that 0.073 s is 73 ms. */
const DIGITS = 15;

export const NO_VALUE = /^(|[-–—x]|#?n\/?a|nan|null)$/i;
const DECIMAL = /^\+?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?$/i;
/** Thousands, parted by something that cannot be the decimal mark. */
const GROUPED =
  /^[1-9]\d{0,2}(?:([ '’])\d{3}(?:\1\d{3})*(?:[.,]\d+)?|([.,])\d{3}(?:(?:\2\d{3})+|(?:\2\d{3})*(?!\2)[.,]\d+))$/;
const ONE_GROUP_OR_DECIMALS = /^[1-9]\d{0,2}[.,]\d{3}$/;

/** `where` places the cell for a message, as in "under Oslo". */
export type DelayReader = (cell: string, row: Row, where: string) => number | undefined;

function splitCell(cell: string): { number: string; unit: Unit | undefined } {
  const [, number = "", word] = /^(.*[\d.,]) ?(\p{L}+)\.?$/u.exec(cell) ?? [];
  const unit = word === undefined ? undefined : unitNamed(word);
  return { number: unit ? number : cell, unit };
}

export function isDelay(cell: string): boolean {
  const { number } = splitCell(cell);
  return DECIMAL.test(number) || GROUPED.test(number);
}

/** `cells` are all the file's delays, whose unmistakable numbers may show which mark is the decimal one. */
export function delayReader(cells: readonly string[], delimiter: string, measure: Measure): DelayReader {
  const toRoundTripMs = (value: number, unit: Unit): number => {
    const factor = unit.ms * (measure.oneWay ? 2 : 1);
    return factor === 1 ? value : Number((value * factor).toPrecision(DIGITS));
  };
  const readCell = (cell: string) => {
    const { number, unit = measure.unit } = splitCell(cell);
    const grouped = GROUPED.exec(number);
    const plain = grouped ? number.replaceAll(grouped[1] ?? grouped[2] ?? "", "") : number;
    const whole = plain.replace(/[.,]/, "");
    const isAmbiguous = ONE_GROUP_OR_DECIMALS.test(number) && Number(whole) * unit.ms <= MAX_ROUND_TRIP_MS;
    return { plain, whole, unit, isAmbiguous };
  };
  const certain = cells.map(readCell).filter(({ isAmbiguous }) => !isAmbiguous);
  const marks = new Set(certain.flatMap(({ plain }) => plain.match(/[.,](?=\d+$)/) ?? []));
  const pointIsUsual = [",", " "].includes(delimiter) && !cells.some((cell) => cell.includes(","));
  const mark = marks.size === 1 ? [...marks][0] : pointIsUsual ? "." : undefined;

  return (cell, row, where) => {
    if (NO_VALUE.test(cell.replace(/ ?ms$/i, ""))) return undefined;
    const refusal = (reason: string) => faultAt(row, `"${cell}" ${where} ${reason}.`);
    const { plain, whole, unit, isAmbiguous } = readCell(cell);
    if (isAmbiguous && !mark) {
      const [large, small] = [whole, `about ${Math.round(Number(whole) / 1000)}`].map(
        (size) => `${size} ${unit.symbol}`,
      );
      throw refusal(`may be ${large} or ${small}. Write ${whole} or ${plain}0`);
    }
    const number = isAmbiguous && !plain.includes(mark ?? "") ? whole : plain;
    if (!DECIMAL.test(number)) throw refusal("is not a delay: give a number from 0 up, in s, ms, µs or ns");
    const roundTripMs = toRoundTripMs(Number(number.replace(",", ".")), unit);
    if (roundTripMs > MAX_ROUND_TRIP_MS) {
      throw refusal(
        `is over the limit: it makes a round trip of ${roundTripMs} ms, and the most is ${MAX_ROUND_TRIP_MS}`,
      );
    }
    return roundTripMs;
  };
}
