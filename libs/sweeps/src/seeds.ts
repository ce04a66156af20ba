import { InputError } from "@nearfield/world";

const MAX_SEED = 0xffff_ffff;

/** A lone number is a count, from `first` up. */
export function parseSeeds(text: string, first: number, maxRuns: number): number[] {
  const refusal = (reason: string) => new InputError(`--seeds ${text}: ${reason}`);
  const list = /^\s*\d+\s*$/.test(text) ? `${first}-${first + Number(text) - 1}` : text;
  const seeds = new Set<number>();
  for (const part of list.split(",")) {
    const [, from, to = from] = /^\s*(\d+)\s*(?:(?:-|\.\.)\s*(\d+)\s*)?$/.exec(part) ?? [];
    const [low, high] = [Number(from), Number(to)];
    if (!(low <= high))
      throw refusal("expected a count such as 10, a range such as 1-1000, or a list such as 3,7,20-25");
    if (high > MAX_SEED) throw refusal(`the highest seed is ${MAX_SEED}`);
    if (seeds.size + high - low >= maxRuns) throw refusal(`the limit is ${maxRuns} runs`);
    for (let seed = low; seed <= high; seed++) {
      if (seeds.has(seed)) throw refusal(`seed ${seed} is given twice`);
      seeds.add(seed);
    }
  }
  return [...seeds];
}

/** "1-3, 7" for 1, 2, 3 and 7. */
export function describeSeeds(seeds: readonly number[]): string {
  const spans: number[][] = [];
  for (const seed of seeds) {
    const last = spans.at(-1);
    if (last?.at(-1) === seed - 1) last[1] = seed;
    else spans.push([seed]);
  }
  return spans.map((span) => span.join("–")).join(", ");
}
