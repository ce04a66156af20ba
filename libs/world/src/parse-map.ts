import { InputError } from "./errors.ts";
import {
  type GameMap,
  MAX_ITEMS,
  MAX_SIDE_TILES,
  type MarkerKind,
  type Point,
  Terrain,
  terrainAt,
  tileOf,
} from "./game-map.ts";
import { markersOf } from "./islands.ts";
import { type MapFormat, type MapHeader, readHeader } from "./map-header.ts";
import { faultAt, quote, type Span, sourceLines } from "./source-lines.ts";

/** The largest grid is half of this, which leaves room for any line ends, indentation and comments. */
export const MAX_MAP_TEXT_LENGTH = 2 * MAX_SIDE_TILES * MAX_SIDE_TILES;

const { grass, road, forest, water, wall } = Terrain;

const TERRAIN_LETTERS: Record<MapFormat, Record<string, number>> = {
  nearfield: { ".": grass, "=": road, T: forest, "~": water, "#": wall },
  movingai: { ".": grass, G: grass, S: grass, T: forest, W: water, "@": wall, O: wall },
};
const ITEM_LETTERS: Record<string, keyof typeof MAX_ITEMS> = { F: "flags", P: "potions", $: "treasures", S: "spawns" };
const NOT_TERRAIN = 255;

type Markers = Record<MarkerKind, Point[]>;

export interface MapSource {
  readonly map: GameMap;
  readonly format: MapFormat;
  /** Where each row of tiles stands in the text. */
  readonly rows: readonly Span[];
}

/** Reads a map in Nearfield's own format or in Moving AI's. Throws a `MapError` for a fault in the text. */
export function parseMap(text: string, fallbackName?: string): GameMap {
  return parseMapSource(text, fallbackName).map;
}

export function parseMapSource(text: string, fallbackName = "Untitled"): MapSource {
  if (text.length > MAX_MAP_TEXT_LENGTH) {
    throw new InputError(`the map is too large: the limit is ${MAX_SIDE_TILES} tiles a side`);
  }
  const lines = sourceLines(text);
  const header = readHeader(lines);
  const rows = readRows(lines, header);
  const width = (rows[0] as Span).text.length;
  const terrain = new Uint8Array(width * rows.length);
  const markers: Markers = { bases: [], flags: [], potions: [], treasures: [], spawns: [] };

  const terrainByCode = terrainTable(header.format);
  for (const [y, row] of rows.entries()) {
    for (let x = 0; x < width; x++) {
      const kind = terrainByCode[row.text.charCodeAt(x)] ?? NOT_TERRAIN;
      if (kind !== NOT_TERRAIN) terrain[y * width + x] = kind;
      else if (header.format !== "nearfield" || !addMarker(markers, row, x, y))
        throw unknownTile(header.format, row, x);
    }
  }
  requireConsecutiveBases(markers.bases, rows);

  const name = header.name ?? fallbackName;
  const map = { name, width, height: rows.length, terrain, ...markers, settings: header.settings };
  continueRoadsUnderMarkers(map);
  return { map, format: header.format, rows };
}

/** At least one row, all of one length, and no more than the size limit allows. */
function readRows(lines: Iterable<Span>, header: MapHeader): Span[] {
  const rows: Span[] = [];
  for (const row of lines) {
    const { length } = row.text;
    if (length > MAX_SIDE_TILES || rows.length === MAX_SIDE_TILES) {
      const offset = length > MAX_SIDE_TILES ? MAX_SIDE_TILES : 0;
      throw faultAt(row, `the map is too large: the limit is ${MAX_SIDE_TILES} tiles a side`, offset);
    }
    if (rows.length === header.height) throw faultAt(row, `the grid goes on past its height of ${header.height} rows`);
    const width = header.width ?? rows[0]?.text.length ?? length;
    if (length !== width) {
      // Such as the "…" that a word processor makes of three dots, or a spreadsheet's tabs.
      const foreign = row.text.search(/[^!-~]/);
      if (foreign >= 0) throw unknownTile(header.format, row, foreign);
      throw faultAt(row, `this row has ${length} tiles, but the map is ${width} wide`, Math.min(length, width));
    }
    rows.push(row);
  }
  const last = rows.at(-1);
  if (!last) throw faultAt(header.end, "the grid is missing after this line");
  if (rows.length < (header.height ?? 0)) {
    throw faultAt(last, `the grid ends after ${rows.length} rows, but its height is ${header.height}`);
  }
  return rows;
}

function terrainTable(format: MapFormat): Uint8Array {
  const table = new Uint8Array(128).fill(NOT_TERRAIN);
  for (const [letter, terrain] of Object.entries(TERRAIN_LETTERS[format])) {
    table[letter.charCodeAt(0)] = terrain;
    table[letter.toLowerCase().charCodeAt(0)] = terrain;
  }
  return table;
}

/** Returns false if the character is no marker. */
function addMarker(markers: Markers, row: Span, x: number, y: number): boolean {
  const letter = row.text.charAt(x).toUpperCase();
  const point = { x: x + 0.5, y: y + 0.5 };
  if (/[1-9]/.test(letter)) {
    const team = Number(letter) - 1;
    if (markers.bases[team]) throw faultAt(row, `base ${letter} appears twice`, x);
    markers.bases[team] = point;
    return true;
  }
  const kind = ITEM_LETTERS[letter];
  if (!kind) return false;
  if (markers[kind].push(point) > MAX_ITEMS[kind]) {
    throw faultAt(row, `a map holds at most ${MAX_ITEMS[kind]} ${kind}`, x);
  }
  return true;
}

function unknownTile(format: MapFormat, row: Span, x: number): Error {
  const markerLetters = format === "nearfield" ? [...Object.keys(ITEM_LETTERS), "1-9"] : [];
  const letters = [...Object.keys(TERRAIN_LETTERS[format]), ...markerLetters].join(" ");
  return faultAt(row, `unknown tile ${quote(row.text.charAt(x))}; the tiles are ${letters}`, x);
}

function requireConsecutiveBases(bases: readonly (Point | undefined)[], rows: readonly Span[]): void {
  const missing = bases.findIndex((base) => !base);
  const last = bases.at(-1);
  if (missing < 0 || !last) return;
  const reason = `there is a base ${bases.length} but no base ${missing + 1}`;
  throw faultAt(rows[Math.floor(last.y)] as Span, reason, Math.floor(last.x));
}

/** A marker hides its tile's letter. The tile is grass, unless that would leave a hole in a road. */
function continueRoadsUnderMarkers(map: GameMap): void {
  const onRoad = markersOf(map).filter(({ point }) => {
    const isRoad = (dx: number, dy: number) =>
      terrainAt(map, Math.floor(point.x) + dx, Math.floor(point.y) + dy) === road;
    return (isRoad(-1, 0) && isRoad(1, 0)) || (isRoad(0, -1) && isRoad(0, 1));
  });
  for (const { point } of onRoad) map.terrain[tileOf(map, point)] = road;
}
