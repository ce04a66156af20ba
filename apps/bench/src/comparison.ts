/** Turns both sides' windows into a row. */
import { type BenchOptions, type Row, ratioOf, type Side } from "./benchmark.ts";
import { spreadOf } from "./spread.ts";

export interface Measured<Figures> {
  readonly turnMs: number;
  readonly windows: readonly Figures[];
  /** Why the figures may be distorted. Empty if nothing says that they are. */
  readonly starved: readonly string[];
}

export type Sides<Figures> = Partial<Record<Side, readonly Measured<Figures>[]>>;

export interface Question<Figures> {
  readonly name: string;
  readonly unit: string;
  readonly figure: keyof Figures;
  readonly better?: "lower" | "higher";
  /** The ratio that is aimed at. */
  readonly target?: number;
}

/** One side after the other, so that neither takes the other's cores. */
export async function onBothSides<Figures>(
  { side: only }: BenchOptions,
  run: (side: Side) => Promise<readonly Measured<Figures>[]>,
): Promise<Sides<Figures>> {
  const sides: Sides<Figures> = {};
  for (const side of only ? [only] : (["ours", "peer"] as const)) sides[side] = await run(side);
  return sides;
}

function mediansOf(windows: readonly object[]): Record<string, number> {
  const samples = Map.groupBy(windows.flatMap(Object.entries), ([key]) => key as string);
  return Object.fromEntries([...samples].map(([key, all]) => [key, spreadOf(all.map(([, value]) => value)).median]));
}

/** The row has the first pace's figures. The other paces follow in `otherPaces`, in the same form. */
export function compare<Figures extends object>(sides: Sides<Figures>, question: Question<Figures>): Row {
  const { name, unit, figure, better = "lower", target } = question;
  const atPace = (pace: number) => {
    const bySide = <Value>(read: (measured: Measured<Figures>) => Value): Record<Side, Value | null> => {
      const [ours, peer] = [sides.ours?.[pace], sides.peer?.[pace]];
      return { ours: ours ? read(ours) : null, peer: peer ? read(peer) : null };
    };
    const spread = bySide(({ windows }) => spreadOf(windows.map((window) => Number(window[figure]))));
    const [ours, peer] = [spread.ours?.median ?? null, spread.peer?.median ?? null];
    return {
      ours,
      peer,
      ratio: ratioOf(ours, peer, better),
      turnMs: (sides.ours ?? sides.peer)?.[pace]?.turnMs,
      spread,
      starved: Object.entries(sides).flatMap(
        ([side, paces]) => paces[pace]?.starved.map((why) => `${side}: ${why}`) ?? [],
      ),
      beside: bySide(({ windows }) => mediansOf(windows)),
    };
  };
  const otherPaces = (sides.ours ?? sides.peer ?? []).slice(1).map((_, index) => atPace(index + 1));
  return { name, unit, ...atPace(0), target, otherPaces };
}
