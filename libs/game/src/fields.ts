/** The codecs of a game's state. Each field travels as one whole number. */

export interface Field<Value> {
  pack(value: Value): number;
  /** Gives a value for any whole number, since another party may have sent it. */
  unpack(number: number): Value;
}

export type Fields<State> = { readonly [Key in keyof State]: Field<State[Key]> };

export const int: Field<number> = { pack: Math.round, unpack: (number) => number };

export const bool: Field<boolean> = { pack: Number, unpack: Boolean };

/** A whole multiple of 1/`steps`. */
export function fixed(steps: number): Field<number> {
  return { pack: (value) => Math.round(value * steps), unpack: (number) => number / steps };
}

export function oneOf<const Name extends string>(first: Name, ...others: readonly Name[]): Field<Name> {
  const names = [first, ...others];
  return { pack: (name) => names.indexOf(name), unpack: (number) => names[number] ?? first };
}
