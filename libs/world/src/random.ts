/** 2³² divided by the golden ratio: adding it repeatedly visits every 32-bit value. */
const GOLDEN_STEP = 0x9e3779b9;

/** MurmurHash3's finaliser: a bijection in which every input bit affects every output bit. */
function mix(value: number): number {
  let bits = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return (bits ^ (bits >>> 16)) >>> 0;
}

/** A well-mixed uint32 that depends on the low 32 bits of each value, and on their order. */
export function hashInts(...values: number[]): number {
  let hash = 0;
  for (const value of values) hash = mix((hash + GOLDEN_STEP) ^ mix(value));
  return hash;
}

/** Numbers in [0, 1), the same in every engine for one seed. Not for secrets. */
export function createRandom(seed: number): () => number {
  let state = hashInts(seed, Math.floor(seed / 0x1_0000_0000));
  return () => {
    state = (state + GOLDEN_STEP) | 0;
    return mix(state) / 0x1_0000_0000;
  };
}
