import { MapError } from "./errors.ts";

/** A piece of a text file, with the line and column at which it starts. */
export interface Span {
  readonly text: string;
  readonly line: number;
  readonly column: number;
}

/** The lines that hold anything, without the white space round them. A byte-order mark counts as white space. */
export function* sourceLines(text: string): Generator<Span, void> {
  let line = 0;
  for (const [raw] of text.matchAll(/[^\r\n]*(?:\r\n?|\n|$)/g)) {
    line++;
    const trimmed = raw.trim();
    if (trimmed !== "") yield { text: trimmed, line, column: raw.length - raw.trimStart().length + 1 };
  }
}

export function faultAt(span: Span, reason: string, offset = 0): MapError {
  return new MapError(reason, span.line, span.column + offset);
}

/** Text from a file, made short and printable for a message. */
export function quote(text: string): string {
  const shown = JSON.stringify(text.length > 40 ? `${text.slice(0, 40)}…` : text);
  return shown.replace(/(?! )[\p{C}\p{Z}]/gu, (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`);
}

export function wholeNumber(span: Span, what: string, low: number, high: number): number {
  const value = Number(span.text);
  if (/^\+?\d+(\.0{1,2})?$/.test(span.text) && value >= low && value <= high) return value;
  throw faultAt(span, `${what} must be a whole number from ${low} to ${high}, not ${quote(span.text)}`);
}
