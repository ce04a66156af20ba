import { type BoardRow, boardRow, type Journal, type JournalTable } from "@nearfield/protocol";

/**
 * The rows of those who were playing at the whistle. Only points from before it change them, and nobody comes or goes.
 */
export class Result {
  readonly rows: Map<number, BoardRow>;
  private readonly table: JournalTable<BoardRow>;

  constructor(journal: Journal) {
    this.table = journal.table("result", boardRow);
    this.rows = new Map(this.table.saved().map(([, row]) => [row.id, row]));
  }

  enter(row: BoardRow): void {
    this.rows.set(row.id, row);
    this.note(row.id);
  }

  credit(avatar: number, { score, kills, deaths }: Pick<BoardRow, "score" | "kills" | "deaths">): void {
    const row = this.rows.get(avatar);
    if (row) this.enter({ ...row, score: row.score + score, kills: row.kills + kills, deaths: row.deaths + deaths });
  }

  clear(): void {
    for (const avatar of this.rows.keys()) this.note(avatar);
    this.rows.clear();
  }

  private note(avatar: number): void {
    this.table.note(avatar, () => this.rows.get(avatar));
  }
}
