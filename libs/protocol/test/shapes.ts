/** Finds every message of a table by asking its codec, so that the tests need no list of them. */
import { WireError } from "../src/bytes.ts";
import * as messages from "../src/messages.ts";

/** A table is named for who sends or receives it. */
export const TABLES = Object.fromEntries(
  Object.entries(messages).filter(([name]) => /^(to|from|[a-z]+To)[A-Z]/.test(name)),
);

/**
 * Reads `choices` for the first single bytes, and then ones: a list has one element, and an optional field is there.
 */
function readWith(codec, choices) {
  const taken = [];
  const byte = () => taken[taken.push(choices[taken.length] ?? 1) - 1];
  try {
    return { taken, shape: codec.read({ byte, uint: () => 1, bytes: (length) => new Uint8Array(length).fill(97) }) };
  } catch (error) {
    if (error instanceof WireError && taken.length === choices.length) return undefined;
    throw error;
  }
}

/** As `durableMessage order rehome`. */
function kindOf(value) {
  if (typeof value !== "object") return [];
  return [value.type ?? [], Object.values(value).map(kindOf)].flat(2);
}

/** By kind of message, a form of it for each choice that it offers: every nested case, name, and absent field. */
export function shapesOf(codec) {
  const shapes = new Map();
  const seen = new Set();
  const queue = [readWith(codec, [])];
  for (const { taken } of queue) {
    for (const place of taken.keys()) {
      let before;
      for (let choice = 0; choice < 256; choice++) {
        const found = readWith(codec, [...taken.slice(0, place), choice]);
        const outline = found && JSON.stringify(found.shape, (_key, value) => (typeof value === "number" ? 0 : value));
        if (!found || outline === before) break;
        before = outline;
        if (seen.has(outline)) continue;
        seen.add(outline);
        const kind = kindOf(found.shape).join(" ");
        if (!shapes.has(kind)) queue.push(found);
        shapes.set(kind, [...(shapes.get(kind) ?? []), found.shape]);
      }
    }
  }
  return shapes;
}

/**
 * Gives each number, flag, text, run of bytes and list of a shape to `fill`, with its field's name. For a list `fill`
 * returns a length.
 */
export function filled(value, fill, name = "") {
  if (Array.isArray(value)) return Array.from({ length: fill(name, value) }, () => filled(value[0], fill, name));
  if (value?.constructor === Object)
    return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, filled(field, fill, key)]));
  const isChoice = value === undefined || (typeof value === "string" && value !== "a");
  return isChoice ? value : fill(name, value);
}

/** Past every limit, so that the writer gives the longest that a reader takes. */
export const TOO_LONG = { list: 1100, text: "😀".repeat(300), bytes: new Uint8Array(1100) };

export function largest(shape, number) {
  return filled(shape, (_name, value) => {
    if (Array.isArray(value)) return TOO_LONG.list;
    if (value instanceof Uint8Array) return TOO_LONG.bytes;
    return { number, string: TOO_LONG.text, boolean: true }[typeof value];
  });
}
