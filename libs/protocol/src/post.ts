import { struct, uint } from "./codec.ts";
import type { Address } from "./core.ts";
import type { Journal, Shelf } from "./journal.ts";
import { type Letter, letter, type Mail } from "./messages.ts";

/** Where the store has lost a room's last writes, its successor's letters must not pass for ones that were read. */
const NUMBER_SKIP = 4096;

interface Counts {
  sent: number;
  received: number;
}

interface Mailbox extends Counts {
  /** By number, oldest first. */
  readonly unanswered: Map<number, Letter>;
  /** The letters up to this one are stored, and so may go out. */
  stored: number;
}

/** Letters between two rooms take effect exactly once and in order, whichever of the two dies or is cut off. */
export class Post {
  /** How many letters have no receipt yet. */
  backlog = 0;
  private readonly boxes = new Map<Address, Mailbox>();
  private readonly journal: Journal;
  private readonly counts: Shelf<Counts>;
  private readonly letters: Shelf<Letter>;
  private readonly transmit: (to: Address, mail: Mail) => void;

  /** `transmit` may drop what is for a room that is not connected. */
  constructor(journal: Journal, transmit: (to: Address, mail: Mail) => void) {
    this.journal = journal;
    this.transmit = transmit;
    this.counts = journal.shelf("mailbox", struct({ sent: uint, received: uint }), { vital: true });
    this.letters = journal.shelf("letter", letter);
    for (const [room, counts] of this.counts.saved()) {
      Object.assign(this.boxOf(Number(room)), counts, { sent: counts.sent + NUMBER_SKIP, stored: counts.sent });
    }
    const saved = this.letters.saved().map(([name, letter]) => {
      const [room = 0, number = 0] = name.split("/").map(Number);
      return { room, number, letter };
    });
    saved.sort((a, b) => a.number - b.number);
    for (const { room, number, letter } of saved) this.boxOf(room).unanswered.set(number, letter);
    this.backlog = saved.length;
  }

  awaits(room: Address): boolean {
    return this.boxOf(room).unanswered.size > 0;
  }

  send(to: Address, letter: Letter): void {
    const box = this.boxOf(to);
    const number = ++box.sent;
    box.unanswered.set(number, letter);
    this.backlog++;
    this.counts.note(to, () => box);
    this.letters.note(`${to}/${number}`, () => letter);
    this.journal.afterStoring(() => {
      box.stored = number;
      this.transmit(to, { type: "letter", number, letter });
    });
  }

  /** For a room that will not come back as it was. Returns the letters that it may never have read. */
  recall(room: Address): Letter[] {
    const letters = [...this.boxOf(room).unanswered.values()];
    this.boxes.delete(room);
    this.backlog -= letters.length;
    return letters;
  }

  handleConnect(room: Address): void {
    const { unanswered, stored } = this.boxOf(room);
    for (const [number, letter] of unanswered)
      if (number <= stored) this.transmit(room, { type: "letter", number, letter });
  }

  /** Returns a letter that is new. Its effects must be noted in the journal before the next poll. */
  receive(from: Address, mail: Mail): Letter | undefined {
    const box = this.boxOf(from);
    if (mail.type === "receipt") {
      if (box.unanswered.delete(mail.number)) this.backlog--;
      this.letters.note(`${from}/${mail.number}`, () => undefined);
      return undefined;
    }
    const { number } = mail;
    const fresh = number > box.received;
    box.received = Math.max(box.received, number);
    this.counts.note(from, () => box);
    this.journal.afterStoring(() => this.transmit(from, { type: "receipt", number }));
    return fresh ? mail.letter : undefined;
  }

  private boxOf(room: Address): Mailbox {
    const box = this.boxes.get(room) ?? { sent: 0, received: 0, stored: 0, unanswered: new Map() };
    this.boxes.set(room, box);
    return box;
  }
}
