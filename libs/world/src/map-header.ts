import { MapError } from "./errors.ts";
import { MAX_SIDE_TILES, MAX_TEAMS, type MapSettings } from "./game-map.ts";
import { faultAt, quote, type Span, wholeNumber } from "./source-lines.ts";

const MAX_NAME_LENGTH = 60;

const KEYS = {
  nearfield: ["format", "name", "width", "height", "rules", "teams", "matchSeconds", "startScore"],
  movingai: ["type", "width", "height"],
} as const;

export type MapFormat = keyof typeof KEYS;
type Key = (typeof KEYS)[MapFormat][number];

export interface MapHeader {
  readonly format: MapFormat;
  readonly name: string | undefined;
  readonly width: number | undefined;
  readonly height: number | undefined;
  readonly settings: MapSettings;
  /** The line after which the grid starts. */
  readonly end: Span;
}

interface Entry {
  readonly key: Span;
  readonly value: Span;
}

/** Consumes lines up to and including the one that says `map`. */
export function readHeader(lines: Iterator<Span, void>): MapHeader {
  const entries = new Map<Key, Entry>();
  let lastLine = 1;
  for (let line = lines.next().value; line; line = lines.next().value) {
    lastLine = line.line;
    if (line.text.startsWith("#")) continue;
    if (/^map\s*(?::\s*)?(?:#.*)?$/i.test(line.text)) return interpret(entries, line);
    const entry = splitEntry(line);
    const key = recognise(entry.key);
    const earlier = entries.get(key);
    if (earlier) throw faultAt(line, `${key} is already set on line ${earlier.key.line}`);
    entries.set(key, entry);
  }
  throw new MapError('expected a header, then a line that says "map", then the grid', lastLine, 1);
}

function splitEntry(line: Span): Entry {
  const match = /^([a-z][\w-]*)\s*[:=]?\s*/i.exec(line.text);
  if (!match) {
    throw faultAt(line, `expected "key: value", or "map" before the grid, but found ${quote(line.text)}`);
  }
  const [lead, key = ""] = match;
  const text = plainValue(line.text.slice(lead.length), key.toLowerCase() === "name");
  return {
    key: { ...line, text: key },
    value: { text, line: line.line, column: line.column + lead.length },
  };
}

/** Without its quotes and its comment. A name may hold a number sign, as "Arena #2" does, so its comment needs "# ". */
function plainValue(written: string, isName: boolean): string {
  const quoted = /^(?:"([^"]*)"|'([^']*)'|“([^”]*)”)\s*(?:#.*)?$/.exec(written);
  if (quoted) return quoted[1] ?? quoted[2] ?? quoted[3] ?? "";
  const [value = ""] = written.split(isName ? /\s#(?:\s|$)/ : "#", 1);
  return value.trimEnd();
}

function recognise(key: Span): Key {
  const spelling = key.text.replace(/[-_]/g, "").toLowerCase();
  const known = [...KEYS.nearfield, ...KEYS.movingai].find((name) => name.toLowerCase() === spelling);
  if (known) return known;
  throw faultAt(key, `unknown key ${quote(key.text)}; expected ${KEYS.nearfield.join(", ")} or "map"`);
}

function interpret(entries: Map<Key, Entry>, end: Span): MapHeader {
  const format = formatOf(entries, end);
  const number = (key: Key, low: number, high: number): number | undefined => {
    const entry = entries.get(key);
    return entry && wholeNumber(entry.value, key, low, high);
  };
  const name = entries.get("name")?.value;
  if (name && (name.text.length > MAX_NAME_LENGTH || !/^\P{Cc}+$/u.test(name.text))) {
    throw faultAt(name, `name must be 1 to ${MAX_NAME_LENGTH} printable characters`);
  }
  const rules = entries.get("rules");
  const settings: MapSettings = {
    rules: rules && oneOf(rules, ["battle", "treasure"]),
    teams: number("teams", 1, MAX_TEAMS),
    matchSeconds: number("matchSeconds", 1, 86_400),
    startScore: number("startScore", 0, 1_000_000),
  };
  return {
    format,
    name: name?.text,
    width: number("width", 1, MAX_SIDE_TILES),
    height: number("height", 1, MAX_SIDE_TILES),
    // An absent setting must be absent, not undefined, or spreading these over defaults would erase them.
    settings: Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined)),
    end,
  };
}

function formatOf(entries: Map<Key, Entry>, end: Span): MapFormat {
  const version = entries.get("format");
  const type = entries.get("type");
  if (version) oneOf(version, ["1"]);
  else if (type) oneOf(type, ["octile"]);
  else throw faultAt(end, 'the header needs "format: 1", or "type octile" in a Moving AI map');

  const format = version ? "nearfield" : "movingai";
  const allowed: readonly Key[] = KEYS[format];
  for (const [key, entry] of entries) {
    if (!allowed.includes(key)) throw faultAt(entry.key, `this format has no ${key}; it has ${allowed.join(", ")}`);
  }
  return format;
}

function oneOf<const Choice extends string>({ key, value }: Entry, choices: Choice[]): Choice {
  const choice = choices.find((candidate) => candidate === value.text.toLowerCase());
  if (choice) return choice;
  throw faultAt(value, `${key.text} must be ${choices.join(" or ")}, not ${quote(value.text)}`);
}
