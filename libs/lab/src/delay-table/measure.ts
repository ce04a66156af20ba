/** What a delay file's numbers measure, going by the words around them. Words that leave a doubt are refused. */
import { cleanText } from "@nearfield/rules";
import type { InputError } from "@nearfield/world";
import { faultAt, type Row } from "./table.ts";
import { MILLISECONDS, type Unit, unitNamed } from "./units.ts";

export interface Measure {
  readonly unit: Unit;
  readonly oneWay: boolean;
}

export interface Label {
  readonly line: number;
  readonly text: string;
  /** A title stands above the headings, and a note below them. */
  readonly place: "title" | "heading" | "note";
}

interface Mention extends Omit<Label, "text"> {
  readonly words: string;
}

interface UnitMention extends Mention {
  /** None for one that cannot be converted. */
  readonly unit: Unit | undefined;
  /** False for a word that may be prose or a place, as in "every few seconds" or "(US)". */
  readonly sure: boolean;
}

const DELAY = String.raw`rtts?|round[ -]?trips?|laten[cz]\p{L}*|delays?|pings?|lag|owd`;
const SPREAD = "jitter|std[ .]?dev|std|mdev|(?:standard )?deviation|variation|variance";
const OTHER_UNIT =
  /^(minutes|hours|ticks|frames|[cdp]s|(centi|deci|pico)seconds|km|miles|hops|%|percent|[kmg](bps|bit))$/i;

function phrase(pattern: string): RegExp {
  return new RegExp(String.raw`(?<!\p{L})(?:${pattern})(?!\p{L})`, "iu");
}

const ANY_DELAY = phrase(DELAY);
const HALF_TRIP = String.raw`(?:half|1[/⁄]2)[ -]?(?:of )?(?:the |an? )?(?:rtts?|round[ -]?trips?)|(?:rtt|round[ -]?trip) ?/ ?2(?!\d)`;
const ONE_WAY = phrase(`(?:one|1|single)[ -]?way|owd|unidirectional|${HALF_TRIP}`);
const ROUND_TRIP = phrase("rtts?|round[ -]?trips?|(?:two|2)[ -]?way|there and back");
const QUALIFIER = phrase("not|twice|doubled?|[x×*] ?2|2 ?[x×*]");
const OTHER_QUANTITY = phrase(`${SPREAD}|loss|bandwidth|throughput|distances?|hops`);
const SPREAD_OF_DELAY = phrase(
  `(?:${DELAY})(?: time)? \\(?(?:${SPREAD})|(?:${SPREAD}) (?:of|in) (?:the )?(?:${DELAY})`,
);
const SCALE = phrase(
  String.raw`(?<!\d ?)[x×*] ?10+(?!\d)|tenths|hundredths|thousandths|(?:tens|hundreds|thousands|units) of(?= \d| ms)`,
);

const WORD = /%|\p{L}+(?:['’-][\p{L}\d]+)*/gu;
const INTRODUCES_UNIT = new RegExp(
  String.raw`(?:^|(?<!\p{L})(?:${DELAY}|in|units?|times?|values?))[ ,;:=/([-]*$`,
  "iu",
);
const OPENS_BRACKET = /(?:(?<!\p{L})[([]|[,;/]) ?$/u;
const ENDS_PHRASE = /^ ?(?:$|[)\],;/])/;
const CONTEXT = 24;

export function labelOf(row: Row, place: Label["place"], texts: readonly string[] = row.texts): Label {
  return { line: row.line, place, text: texts.filter((text) => text.trim() !== "").join(", ") };
}

/** The cells of columns that say what each row's numbers are, such as one headed `unit`. */
export function describingCells(header: Row, rows: readonly Row[], shift: number): Label[] {
  const column = header.cells.findIndex((cell) => /^(units?|metric|measure)$/i.test(cell));
  return column < 0 ? [] : rows.map((row) => labelOf(row, "heading", [row.cells[column + shift] ?? ""]));
}

/** Full-width signs become plain ones, and `rtt_ms` and `rttMs` two words each. */
function inWords(text: string): string {
  return cleanText(text.normalize("NFKC").replace(/_/g, " ").replace(/[‐-―]/g, "-"), text.length).replace(
    /(?<=\p{Ll}{2}|RTT)(?=\p{Lu}\p{Ll}|S\b)/gu,
    " ",
  );
}

function unitsIn({ text, ...label }: Label): UnitMention[] {
  return [...text.matchAll(WORD)].flatMap(({ 0: words, index }): UnitMention[] => {
    const unit = unitNamed(words);
    if (!unit && !OTHER_UNIT.test(words)) return [];
    const before = text.slice(Math.max(0, index - CONTEXT), index);
    const after = text.slice(index + words.length, index + words.length + CONTEXT);
    const mention = (sure: boolean): UnitMention[] => [{ ...label, words, unit, sure }];
    // "Every 30 s" is a span of time, but "(0.1 s)" may be the unit.
    if (/\d ?$/.test(before))
      return unit && /[([][\d.,]+ ?$/.test(before) && /^[)\]]/.test(after) ? mention(false) : [];
    const endsPhrase = ENDS_PHRASE.test(after);
    const isIntroduced =
      INTRODUCES_UNIT.test(before) && (endsPhrase || /\bin $/i.test(before) || /^\.|^ \(/.test(after));
    const endsHeading = label.place === "heading" && after === "" && /^(\S+ ){1,2}$/.test(before);
    const isPlaced = isIntroduced || endsHeading || (endsPhrase && OPENS_BRACKET.test(before));
    if (/^(US|NS)$/.test(words)) return isPlaced && endsPhrase ? mention(false) : [];
    if (isPlaced || (unit === MILLISECONDS && words !== "MS")) return mention(true);
    return unit && unit !== MILLISECONDS && /^(?!second$|us$)../i.test(words) ? mention(false) : [];
  });
}

function find(labels: readonly Label[], pattern: RegExp): Mention | undefined {
  for (const { text, ...label } of labels) {
    const words = pattern.exec(text)?.[0];
    if (words) return { ...label, words };
  }
  return undefined;
}

function disagreement(first: Mention, second: Mention, what: string): InputError {
  return faultAt(second, `"${second.words}" disagrees with "${first.words}" on line ${first.line}. Name one ${what}.`);
}

function unitOf(labels: readonly Label[]): Unit {
  const scale = find(labels, SCALE);
  if (scale) throw faultAt(scale, `"${scale.words}" scales the numbers. Give them in s, ms, µs or ns.`);
  // A note may well speak of hops or miles without meaning the table.
  const mentions = labels.flatMap(unitsIn).filter(({ unit, place }) => unit || place !== "note");
  const [first, ...others] = mentions.filter(({ sure }) => sure);
  const [doubt] = mentions;
  if (!first && doubt) {
    throw faultAt(doubt, `"${doubt.words}" may be the unit or not. Name the unit in the corner, as in "RTT (ms)".`);
  }
  if (!first) return MILLISECONDS;
  if (!first.unit) throw faultAt(first, `"${first.words}" is not a unit that can be read. Give s, ms, µs or ns.`);
  const other = others.find(({ unit }) => unit !== first.unit);
  if (other) throw disagreement(first, other, "unit");
  return first.unit;
}

function requireDelays(labels: readonly Label[]): void {
  const headings = labels.filter(({ place }) => place === "heading");
  const named = [headings, labels].map((group) => (find(group, ANY_DELAY) ? undefined : find(group, OTHER_QUANTITY)));
  const other = find(labels, SPREAD_OF_DELAY) ?? named.find((mention) => mention);
  if (other) throw faultAt(other, `"${other.words}" is not a delay. Give round trips or one-way delays.`);
}

function isOneWay(above: readonly Label[], notes: readonly Label[]): boolean {
  const halves = new RegExp(HALF_TRIP, "giu");
  const wholes = above.map((label) => ({ ...label, text: label.text.replace(halves, "") }));
  const [oneWay, roundTrip] = [find(above, ONE_WAY), find(wholes, ROUND_TRIP)];
  if (oneWay && roundTrip) throw disagreement(roundTrip, oneWay, "kind of delay");
  // As in "twice the one-way delay", or a note that says how to work it out.
  const doubt = oneWay ? find(above, QUALIFIER) && oneWay : !roundTrip && find(notes, ONE_WAY);
  if (doubt) {
    throw faultAt(
      doubt,
      `"${doubt.words}" may describe the numbers or not. Say only "one-way" or "RTT", in the title.`,
    );
  }
  return oneWay !== undefined;
}

/** Round trips in ms, unless the labels say otherwise. */
export function measureOf(written: readonly Label[]): Measure {
  const distinct = new Map(written.toReversed().map((label) => [`${label.place} ${label.text}`, label]));
  const labels = [...distinct.values()]
    .map((label) => ({ ...label, text: inWords(label.text) }))
    .sort((first, second) => first.line - second.line);
  const above = labels.filter(({ place }) => place !== "note");
  const notes = labels.filter(({ place }) => place === "note");
  requireDelays(above);
  return { unit: unitOf(labels), oneWay: isOneWay(above, notes) };
}

/** Whether a column with this heading holds delays. */
export function namesDelay(heading: string): boolean {
  const text = inWords(heading);
  const isTime = unitsIn({ line: 0, place: "heading", text }).some(({ unit }) => unit);
  return (ANY_DELAY.test(text) || ONE_WAY.test(text) || isTime) && !OTHER_QUANTITY.test(text);
}

/** Parts "Oslo (ms)" into the name and what describes the numbers. "Halifax (NS)" is all name. */
export function splitSiteName(cell: string): { name: string; suffix: string } {
  const [, name = "", suffix = ""] = /^(.*?) ?[([（]([^()[\]（）]+)[)\]）]$/.exec(cell) ?? [];
  const describes = (word: string): boolean =>
    /^(rtt|owd|(one|two)way|one|two|way|round|trip|delay|latency|in)$/i.test(word) ||
    (unitNamed(word) !== undefined && !/^(US|NS|S)$/.test(word));
  return suffix.split(/[ ,-]+/).every(describes) ? { name, suffix } : { name: cell, suffix: "" };
}
