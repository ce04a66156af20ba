import { createHash } from "node:crypto";

/** Repeatable bytes and numbers, from a hash of the seed and a counter. */
export function seeded(seed: string) {
  let draws = 0;
  const bytes = (length: number): Buffer =>
    createHash("shake128", { outputLength: length }).update(`${seed} ${draws++}`).digest();
  const fraction = (): number => bytes(4).readUInt32BE() / 2 ** 32;
  return { bytes, fraction, below: (limit: number): number => Math.floor(fraction() * limit) };
}
