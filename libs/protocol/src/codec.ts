/**
 * One description both writes and reads a value. There is no floating-point field, so nothing that a peer sends can
 * be NaN or infinite, and every text and list has a limit.
 *
 * Two laws keep one sender from costing anyone else a connection. What is read can be written again, unchanged and no
 * longer. What is written can be read: a writer holds numbers and lengths to its reader's limits.
 */
import { Reader, WireError, Writer } from "./bytes.ts";

export interface Codec<Value> {
  write(writer: Writer, value: Value): void;
  read(reader: Reader): Value;
}

export type ValueOf<C> = C extends Codec<infer Value> ? Value : never;
type Fields = Record<string, Codec<unknown>>;
type StructOf<F extends Fields> = { readonly [Key in keyof F]: ValueOf<F[Key]> };
type UnionOf<Tag extends string, Cases extends Record<string, Fields>> = {
  [Name in keyof Cases]: { readonly [Key in Tag]: Name } & StructOf<Cases[Name]>;
}[keyof Cases];

export const byte: Codec<number> = { write: (writer, value) => writer.byte(value), read: (reader) => reader.byte() };
export const uint: Codec<number> = { write: (writer, value) => writer.uint(value), read: (reader) => reader.uint() };

export const int: Codec<number> = {
  write: (writer, value) => writer.uint(value < 0 ? -value * 2 - 1 : Math.min(value * 2, Number.MAX_SAFE_INTEGER - 1)),
  read(reader) {
    const folded = reader.uint();
    return folded % 2 === 0 ? folded / 2 : -(folded + 1) / 2;
  },
};

export const bool: Codec<boolean> = {
  write: (writer, value) => writer.byte(value ? 1 : 0),
  read: (reader) => reader.byte() !== 0,
};

/** A number of at least zero in `size` bytes (three at most), as whole multiples of 1/`steps`. */
export function fixed(size: number, steps: number): Codec<number> {
  const most = 256 ** size - 1;
  return {
    write(writer, value) {
      const whole = Math.min(most, Math.max(0, Math.round(value * steps)));
      for (let index = 0; index < size; index++) writer.byte((whole >> (index * 8)) & 255);
    },
    read(reader) {
      let whole = 0;
      for (let index = 0; index < size; index++) whole |= reader.byte() << (index * 8);
      return whole / steps;
    },
  };
}

/** What is read is a copy. */
export function blob(mostBytes: number): Codec<Uint8Array> {
  return {
    write(writer, whole) {
      const bytes = whole.length > mostBytes ? whole.subarray(0, mostBytes) : whole;
      writer.uint(bytes.length);
      writer.bytes(bytes);
    },
    read(reader) {
      const length = reader.uint();
      if (length > mostBytes) throw new WireError("too many bytes");
      return new Uint8Array(reader.bytes(length));
    },
  };
}

const encoder = new TextEncoder();
/** A lenient one would turn each bad byte into three good ones. */
const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

function decodeText(bytes: Uint8Array): string {
  try {
    return decoder.decode(bytes);
  } catch {
    throw new WireError("text that is not UTF-8");
  }
}

export function text(codePoints: number): Codec<string> {
  const cut = (value: string): string => (value.length > codePoints ? [...value].slice(0, codePoints).join("") : value);
  return {
    write(writer, value) {
      const whole = encoder.encode(value);
      const bytes = whole.length > codePoints ? encoder.encode(cut(value)) : whole;
      writer.uint(bytes.length);
      writer.bytes(bytes);
    },
    read(reader) {
      const length = reader.uint();
      if (length > codePoints * 4) throw new WireError("text too long");
      const value = decodeText(reader.bytes(length));
      if (cut(value) !== value) throw new WireError("text too long");
      return value;
    },
  };
}

export function oneOf<const Name extends string>(names: readonly Name[]): Codec<Name> {
  return {
    write: (writer, value) => writer.byte(names.indexOf(value)),
    read(reader) {
      const name = names[reader.byte()];
      if (name === undefined) throw new WireError("unknown choice");
      return name;
    },
  };
}

export function optional<Value>(codec: Codec<Value>): Codec<Value | undefined> {
  return {
    write(writer, value) {
      bool.write(writer, value !== undefined);
      if (value !== undefined) codec.write(writer, value);
    },
    read: (reader) => (bool.read(reader) ? codec.read(reader) : undefined),
  };
}

export function list<Value>(codec: Codec<Value>, most: number, least = 0): Codec<readonly Value[]> {
  return {
    write(writer, values) {
      const length = Math.min(values.length, most);
      writer.uint(length);
      for (let index = 0; index < length; index++) codec.write(writer, values[index] as Value);
    },
    read(reader) {
      const length = reader.uint();
      if (length > most || length < least) throw new WireError("list of a wrong length");
      const values: Value[] = [];
      while (values.length < length) values.push(codec.read(reader));
      return values;
    },
  };
}

/** A list whose limit is the size of its elements together, for one that has to fit a packet. */
export function listWithin<Value>(codec: Codec<Value>, mostBytes: number): Codec<readonly Value[]> {
  const whole = list(codec, mostBytes);
  const sizer = new Writer();
  const cut = (values: readonly Value[]): readonly Value[] => {
    sizer.length = 0;
    const end = values.findIndex((value) => {
      codec.write(sizer, value);
      return sizer.length > mostBytes;
    });
    return end < 0 ? values : values.slice(0, end);
  };
  return {
    write: (writer, values) => whole.write(writer, cut(values)),
    read(reader) {
      const values = whole.read(reader);
      if (cut(values) !== values) throw new WireError("list too long");
      return values;
    },
  };
}

function fieldsCodec(fields: Fields, blank: () => Record<string, unknown>): Codec<Record<string, unknown>> {
  const keys = Object.keys(fields);
  const codecs = Object.values(fields);
  return {
    write(writer, value) {
      for (let index = 0; index < keys.length; index++) codecs[index]?.write(writer, value[keys[index] as string]);
    },
    read(reader) {
      const value = blank();
      for (let index = 0; index < keys.length; index++) value[keys[index] as string] = codecs[index]?.read(reader);
      return value;
    },
  };
}

export function struct<F extends Fields>(fields: F): Codec<StructOf<F>> {
  return fieldsCodec(fields, () => ({})) as Codec<StructOf<F>>;
}

/** A case's number on the wire is its place in `cases`. */
export function union<const Tag extends string, Cases extends Record<string, Fields>>(
  tag: Tag,
  cases: Cases,
): Codec<UnionOf<Tag, Cases>> {
  const numbers = new Map<unknown, number>(Object.keys(cases).map((name, index) => [name, index]));
  const codecs = Object.entries(cases).map(([name, fields]) =>
    fieldsCodec(fields, () => {
      const value: Record<string, unknown> = {};
      value[tag] = name;
      return value;
    }),
  );
  return {
    write(writer, value) {
      const number = numbers.get(value[tag]) as number;
      writer.byte(number);
      codecs[number]?.write(writer, value);
    },
    read(reader) {
      const codec = codecs[reader.byte()];
      if (!codec) throw new WireError(`unknown ${tag}`);
      return codec.read(reader) as UnionOf<Tag, Cases>;
    },
  };
}

const scratch = new Writer();

export function encode<Value>(codec: Codec<Value>, value: NoInfer<Value>): Uint8Array {
  // A write that threw must not become the start of the next message, which is for someone else.
  scratch.length = 0;
  codec.write(scratch, value);
  return scratch.take();
}

export function readAll<Value>(codec: Codec<Value>, reader: Reader, values: Value[] = []): Value[] {
  while (!reader.done) values.push(codec.read(reader));
  return values;
}

export function decodeAll<Value>(codec: Codec<Value>, bytes: Uint8Array): Value[] {
  return readAll(codec, new Reader(bytes));
}
