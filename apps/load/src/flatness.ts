/** The rule by which a soak passes or fails. docs/monitoring.md states it for the reader. */

const MB = 1024 * 1024;

/** How far each figure may rise between two stretches of steady play. */
export const ALLOWANCES = {
  /** After a collection, with the buffers that it holds. */
  heapBytes: 1 * MB,
  /** The allocator keeps what it has once needed, so this catches only what leaks outside the heap in bulk. */
  residentBytes: 24 * MB,
  timers: 5,
  sockets: 3,
  descriptors: 3,
} as const;

export type Figure = keyof typeof ALLOWANCES;
export type Sample = Readonly<Record<Figure, number>>;
export const FIGURES = Object.keys(ALLOWANCES) as Figure[];
/** These must also return to where they began. Memory does not, since it holds compiled code by then. */
const COUNTS: readonly Figure[] = ["timers", "sockets", "descriptors"];

/** The first third must outlast every timeout, and the compiling of the code, or filling up would pass for growth. */
export const TREND_SECONDS = 180;

export interface History {
  readonly process: string;
  /** Before the first player. */
  readonly before: Sample;
  /** At even steps while players come and go. */
  readonly during: readonly Sample[];
  /** After the last player. */
  readonly after: Sample;
}

export interface Finding {
  readonly process: string;
  readonly figure: Figure;
  readonly before: number;
  /** The medians of the second and the last third. */
  readonly middle: number;
  readonly late: number;
  readonly after: number;
  /** From the upper quartile of the second third to the lower quartile of the last. Null in a short run. */
  readonly rise: number | null;
  readonly verdict: "flat" | "grows" | "left over" | "not judged";
}

function quantile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.round(share * (values.length - 1))] ?? Number.NaN;
}

export function isLeftOver(before: Sample, after: Sample | undefined, figures = COUNTS): boolean {
  return !after || figures.some((figure) => after[figure] > before[figure]);
}

export function judge({ process, before, during, after }: History, seconds: number): Finding[] {
  const third = during.length / 3;
  return FIGURES.map((figure) => {
    const isCount = COUNTS.includes(figure);
    const values = during.map((sample) => sample[figure]);
    const [middle, late] = [values.slice(third, 2 * third), values.slice(2 * third)];
    const rise = seconds < TREND_SECONDS ? null : quantile(late, 0.25) - quantile(middle, 0.75);
    let verdict: Finding["verdict"] = rise === null && !isCount ? "not judged" : "flat";
    if (isCount && isLeftOver(before, after, [figure])) verdict = "left over";
    if (rise !== null && rise > ALLOWANCES[figure]) verdict = "grows";
    const medians = { middle: quantile(middle, 0.5), late: quantile(late, 0.5) };
    return { process, figure, before: before[figure], ...medians, after: after[figure], rise, verdict };
  });
}
