import type { Changes, Saved } from "@nearfield/protocol";
import type { Agenda } from "./agenda.ts";

const RETRY_MS = 100;

/** Where one room keeps its journal. It outlives the room's hosts. */
export class Disk {
  /** Each way. */
  delayMs = 1;
  /** Writes wait for as long as it is. */
  away = false;
  /** Hears of each batch at the moment that it becomes durable. */
  onWrite: (() => void) | undefined;
  private readonly agenda: Agenda;
  private readonly entries = new Map<string, Uint8Array>();
  private madeMs = 0;
  private fence = 0;

  constructor(agenda: Agenda) {
    this.agenda = agenda;
  }

  /** For a new holder. From now on the writes of every earlier one are refused. */
  open(): { readonly saved: Saved; write(changes: Changes, stored: () => void): void } {
    const { agenda, entries } = this;
    const fence = ++this.fence;
    const arrive = (changes: Changes, madeMs: number, stored: () => void): void => {
      if (fence !== this.fence) return;
      if (this.away) {
        agenda.at(agenda.nowMs + RETRY_MS, () => arrive(changes, madeMs, stored));
        return;
      }
      for (const [key, value] of changes) {
        if (value) entries.set(key, value);
        else entries.delete(key);
      }
      this.madeMs = madeMs;
      this.onWrite?.();
      agenda.at(agenda.nowMs + this.delayMs, stored);
    };
    return {
      saved: { entries: new Map(entries), ageMs: agenda.nowMs - this.madeMs },
      write: (changes, stored) => {
        const { nowMs } = agenda;
        agenda.at(nowMs + this.delayMs, () => arrive(changes, nowMs, stored));
      },
    };
  }
}
