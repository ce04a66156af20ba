/** Messages that are right in all but a few values, which are as wrong as their codecs allow. */
import { Writer } from "../../../protocol/src/bytes.ts";
import { filled, TOO_LONG } from "../../../protocol/test/shapes.ts";

const MOST = Number.MAX_SAFE_INTEGER;
/** More than a link keeps of events, and than a server keeps of claims on one item. */
const FLOOD = 2500;

/** Writes every text and run of bytes as 0xFF, which is never UTF-8. */
class Smudger extends Writer {
  override bytes(bytes: Uint8Array): void {
    super.bytes(new Uint8Array(bytes.length).fill(0xff));
  }
}

function extremesOf(value) {
  if (typeof value === "number") return [0, 2 ** 32, MOST - 1, MOST];
  if (typeof value === "boolean") return [true, false];
  if (typeof value === "string") return ["", "\ufeff\0", "\ufdfa".repeat(300), TOO_LONG.text];
  return Array.isArray(value) ? [0, TOO_LONG.list] : [new Uint8Array(), TOO_LONG.bytes];
}

/** `twist` may replace the usual value of a field, whose place counts a list's fields once for each element. */
function forge(shape, usual, twist) {
  let place = 0;
  return filled(shape, (name, value) => {
    const fallback = Array.isArray(value) ? 1 : typeof usual[name] === typeof value ? usual[name] : value;
    return twist(place++, value, fallback) ?? fallback;
  });
}

function fieldsOf(shape) {
  const fields = [];
  forge(shape, {}, (_place, value) => void fields.push(value));
  return fields;
}

function write(codec, message, writer = new Writer()) {
  codec.write(writer, message);
  return writer.take();
}

/**
 * Each forgery is a function from the values that an honest sender would use just then, by field name, to a row of
 * messages. There is one for each extreme of each field, and `mixes` with several at once. Those that twist the first
 * field come last, since a durable message's number or a session's would leave nothing for the others to find.
 */
export function forgeriesOf(codec, shapes, random, mixes) {
  const pick = (choices) => choices[Math.floor(random() * choices.length)];
  const one = (shape, twist, writer) => (usual) => [write(codec, forge(shape, usual, twist), writer)];
  const [first = [], ...rest] = fieldsOf(shapes[0]).map((value, at) => {
    const twists = extremesOf(value).map((extreme) => (place) => (place === at ? extreme : undefined));
    const smudged = typeof value === "string" ? [one(shapes[0], twists.at(-1), new Smudger())] : [];
    return [...twists.map((twist) => one(shapes[0], twist)), ...smudged];
  });
  const mixed = Array.from({ length: mixes }, () =>
    one(pick(shapes), (place, value) => (place > 0 && random() < 0.3 ? pick(extremesOf(value)) : undefined)),
  );
  const shuffled = [...rest.flat(), ...mixed].map((forgery) => ({ forgery, lot: random() }));
  return [...shuffled.sort((a, b) => a.lot - b.lot).map(({ forgery }) => forgery), ...first];
}

/** A message many times over: the same each time, and then with each of its numbers rising in turn. */
export function floodsOf(codec, [shape]) {
  const rising = fieldsOf(shape).flatMap((value, at) => (typeof value === "number" ? at : []));
  return [-1, ...rising].map(
    (at) => (usual) =>
      Array.from({ length: FLOOD }, (_, count) =>
        write(
          codec,
          forge(shape, usual, (place, _value, plain) => (place === at ? plain + count : undefined)),
        ),
      ),
  );
}
