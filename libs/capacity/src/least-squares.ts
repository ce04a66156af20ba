import { sumOf } from "./arithmetic.ts";

const SWEEPS = 5000;

export interface Observation {
  readonly counts: readonly number[];
  readonly total: number;
  /** Its error counts as a share of this. */
  readonly scale: number;
}

/** The price of each count, none below zero, that best explains the totals. Found by coordinate descent. */
export function pricesOf(observations: readonly Observation[]): number[] {
  const rows = observations.map(({ counts, total, scale }) => ({
    counts: counts.map((count) => count / scale),
    error: total / scale,
  }));
  const prices = rows[0]?.counts.map(() => 0) ?? [];
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (const [index, price] of prices.entries()) {
      const countIn = ({ counts }: (typeof rows)[number]): number => counts[index] ?? 0;
      const weight = sumOf(rows, (row) => countIn(row) ** 2);
      const step = weight > 0 ? Math.max(-price, sumOf(rows, (row) => countIn(row) * row.error) / weight) : 0;
      prices[index] = price + step;
      for (const row of rows) row.error -= step * countIn(row);
    }
  }
  return prices;
}
