import { MapError } from "./errors.ts";
import { type GameMap, MAX_SIDE_TILES, type Point } from "./game-map.ts";
import { faultAt, quote, type Span, sourceLines, wholeNumber } from "./source-lines.ts";

const COLUMNS = "bucket map width height startX startY goalX goalY length";

export interface PathQuery {
  readonly from: Point;
  readonly to: Point;
  /** The length that the file states. */
  readonly length: number;
}

/** Reads the rows of a Moving AI `.scen` file that was made for `map`. */
export function parsePathQueries(text: string, map: GameMap): PathQuery[] {
  const lines = sourceLines(text);
  const version = lines.next().value;
  if (!version || !/^version\s+1(\.0+)?$/i.test(version.text)) {
    throw new MapError('a .scen file starts with "version 1"', version?.line ?? 1, version?.column ?? 1);
  }
  return Array.from(lines, (row) => parseRow(row, map));
}

function parseRow(row: Span, map: GameMap): PathQuery {
  const fields = Array.from(row.text.matchAll(/\S+/g), (match): Span => {
    return { text: match[0], line: row.line, column: row.column + match.index };
  });
  if (fields.length < 9) throw faultAt(row, `expected the 9 columns "${COLUMNS}", but found ${fields.length}`);

  // Counted from the end, because the map's path may hold spaces.
  const field = (index: number) => fields.at(index - 9) as Span;
  const width = wholeNumber(field(2), "width", 1, MAX_SIDE_TILES);
  const height = wholeNumber(field(3), "height", 1, MAX_SIDE_TILES);
  if (width !== map.width || height !== map.height) {
    throw faultAt(field(2), `this row is for a ${width}×${height} map, but ${map.name} is ${map.width}×${map.height}`);
  }
  const point = (index: number, name: string): Point => ({
    x: wholeNumber(field(index), `${name}X`, 0, width - 1) + 0.5,
    y: wholeNumber(field(index + 1), `${name}Y`, 0, height - 1) + 0.5,
  });
  const length = Number(field(8).text);
  if (Number.isNaN(length)) throw faultAt(field(8), `length must be a number, not ${quote(field(8).text)}`);
  return { from: point(4, "start"), to: point(6, "goal"), length };
}
