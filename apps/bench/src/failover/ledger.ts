/** What players were told that they had won, set against what finally stood. */

/** One appearance of an item, which only one player may have. */
export interface Find {
  readonly item: number;
  readonly generation: number;
  readonly kind: string;
  readonly points: number;
}

export interface Audit {
  /** Pickups that were confirmed to a player. */
  readonly checked: number;
  /** Confirmed and taken back, confirmed and never paid, or a score that was shown and then fell. */
  readonly lost: number;
  /** A find that was confirmed twice, or points that no confirmed pickup explains. */
  readonly doubled: number;
  readonly faults: readonly string[];
}

/** For players who earn points by pickups alone, all within one match. */
export class Ledger {
  private readonly finders = new Map<string, string>();
  private readonly owed = new Map<string, number>();
  private readonly shown = new Map<string, number>();
  private readonly losses: string[] = [];
  private readonly doubles: string[] = [];
  private checked = 0;
  private leastPoints = Number.POSITIVE_INFINITY;

  confirm(player: string, find: Find): void {
    const finder = this.finders.get(nameOf(find));
    if (finder !== undefined) this.doubles.push(`${nameOf(find)} was confirmed to ${finder} and to ${player}`);
    this.finders.set(nameOf(find), player);
    this.checked++;
    this.owe(player, find.points);
  }

  revoke(player: string, find: Find): void {
    this.losses.push(`${nameOf(find)} was taken back from ${player}`);
    if (this.finders.get(nameOf(find)) === player) this.finders.delete(nameOf(find));
    this.owe(player, -find.points);
  }

  /** Each score on the player's screen, so that a loss is not hidden by a later double. */
  show(player: string, score: number): void {
    const before = this.shown.get(player) ?? 0;
    if (score < before) this.losses.push(`${player}'s score fell from ${before} to ${score}`);
    this.shown.set(player, score);
  }

  /** Whether the match room's `scores` pay for exactly what was confirmed. A player who is not there has nothing. */
  balances(scores: ReadonlyMap<string, number>): boolean {
    return this.differences(scores).length === 0;
  }

  /** Accounts for the time since the last audit. Every claim must have had its answer. */
  audit(scores: ReadonlyMap<string, number>): Audit {
    const audit = { checked: this.checked, lost: this.losses.length, doubled: this.doubles.length };
    const faults = [...this.losses.splice(0), ...this.doubles.splice(0)];
    for (const { player, score, owed } of this.differences(scores)) {
      faults.push(`${player} has ${score} points for pickups worth ${owed}`);
      audit[score < owed ? "lost" : "doubled"] += Math.max(1, Math.ceil(Math.abs(score - owed) / this.leastPoints));
      this.owed.set(player, score);
    }
    this.checked = 0;
    return { ...audit, faults };
  }

  private differences(scores: ReadonlyMap<string, number>): { player: string; score: number; owed: number }[] {
    return [...new Set([...this.owed.keys(), ...scores.keys()])]
      .map((player) => ({ player, score: scores.get(player) ?? 0, owed: this.owed.get(player) ?? 0 }))
      .filter(({ score, owed }) => score !== owed);
  }

  private owe(player: string, points: number): void {
    this.owed.set(player, (this.owed.get(player) ?? 0) + points);
    if (points > 0) this.leastPoints = Math.min(this.leastPoints, points);
  }
}

function nameOf({ kind, item, generation }: Find): string {
  return `${kind} ${item} (generation ${generation})`;
}
