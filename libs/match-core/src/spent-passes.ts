import { type Journal, type JournalTable, uint } from "@nearfield/protocol";

const KEPT_LIMIT = 10_000;

/** The last pass of each player who has gone, so that no proxy can repeat its join and get an avatar in its name. */
export class SpentPasses {
  /** By key, oldest first. */
  private readonly byKey: Map<string, number>;
  private readonly table: JournalTable<number>;
  private readonly savedFloor: JournalTable<number>;
  /** The highest pass that was forgotten. It stands for every key that is not kept. */
  private floor: number;

  constructor(journal: Journal) {
    this.table = journal.table("spent", uint);
    this.savedFloor = journal.table("spent-floor", uint);
    this.byKey = new Map(this.table.saved().sort(([, a], [, b]) => a - b));
    this.floor = this.savedFloor.saved()[0]?.[1] ?? 0;
  }

  of(key: string): number {
    return this.byKey.get(key) ?? this.floor;
  }

  keep(key: string, pass: number): void {
    this.byKey.delete(key);
    this.byKey.set(key, pass);
    this.note(key);
    if (this.byKey.size <= KEPT_LIMIT) return;
    const [oldest, forgotten] = this.byKey.entries().next().value as [string, number];
    this.byKey.delete(oldest);
    this.note(oldest);
    this.floor = Math.max(this.floor, forgotten);
    this.savedFloor.note("", () => this.floor);
  }

  private note(key: string): void {
    this.table.note(key, () => this.byKey.get(key));
  }
}
