import { struct, uint } from "./codec.ts";
import type { Address } from "./core.ts";
import type { Journal, JournalTable } from "./journal.ts";
import { type DurableMessage, durableMessage, type Envelope } from "./messages.ts";

/**
 * Where the store has lost a room's last writes, its successor's durable messages must not pass for ones that were
 * read.
 */
const NUMBER_SKIP = 4096;

interface Counts {
  sent: number;
  received: number;
}

interface Mailbox extends Counts {
  /** By number, oldest first. */
  readonly unanswered: Map<number, DurableMessage>;
  /** The durable messages up to this one are stored, and so may go out. */
  stored: number;
}

/**
 * Durable messages between two rooms take effect exactly once and in order, whichever of the two dies or is cut off.
 */
export class DurableChannel {
  /** How many durable messages have no receipt yet. */
  backlog = 0;
  private readonly boxes = new Map<Address, Mailbox>();
  private readonly journal: Journal;
  private readonly counts: JournalTable<Counts>;
  private readonly durableMessages: JournalTable<DurableMessage>;
  private readonly transmit: (to: Address, envelope: Envelope) => void;

  /** `transmit` may drop what is for a room that is not connected. */
  constructor(journal: Journal, transmit: (to: Address, envelope: Envelope) => void) {
    this.journal = journal;
    this.transmit = transmit;
    this.counts = journal.table("mailbox", struct({ sent: uint, received: uint }), { vital: true });
    this.durableMessages = journal.table("durableMessage", durableMessage);
    for (const [room, counts] of this.counts.saved()) {
      Object.assign(this.boxOf(Number(room)), counts, { sent: counts.sent + NUMBER_SKIP, stored: counts.sent });
    }
    const saved = this.durableMessages.saved().map(([name, durableMessage]) => {
      const [room = 0, number = 0] = name.split("/").map(Number);
      return { room, number, durableMessage };
    });
    saved.sort((a, b) => a.number - b.number);
    for (const { room, number, durableMessage } of saved) this.boxOf(room).unanswered.set(number, durableMessage);
    this.backlog = saved.length;
  }

  awaits(room: Address): boolean {
    return this.boxOf(room).unanswered.size > 0;
  }

  send(to: Address, durableMessage: DurableMessage): void {
    const box = this.boxOf(to);
    const number = ++box.sent;
    box.unanswered.set(number, durableMessage);
    this.backlog++;
    this.counts.note(to, () => box);
    this.durableMessages.note(`${to}/${number}`, () => durableMessage);
    this.journal.afterStoring(() => {
      box.stored = number;
      this.transmit(to, { type: "durableMessage", number, durableMessage });
    });
  }

  /** For a room that will not come back as it was. Returns the durable messages that it may never have read. */
  recall(room: Address): DurableMessage[] {
    const durableMessages = [...this.boxOf(room).unanswered.values()];
    this.boxes.delete(room);
    this.backlog -= durableMessages.length;
    return durableMessages;
  }

  handleConnect(room: Address): void {
    const { unanswered, stored } = this.boxOf(room);
    for (const [number, durableMessage] of unanswered)
      if (number <= stored) this.transmit(room, { type: "durableMessage", number, durableMessage });
  }

  /** Returns a durable message that is new. Its effects must be noted in the journal before the next poll. */
  receive(from: Address, envelope: Envelope): DurableMessage | undefined {
    const box = this.boxOf(from);
    if (envelope.type === "receipt") {
      if (box.unanswered.delete(envelope.number)) this.backlog--;
      this.durableMessages.note(`${from}/${envelope.number}`, () => undefined);
      return undefined;
    }
    const { number } = envelope;
    const fresh = number > box.received;
    box.received = Math.max(box.received, number);
    this.counts.note(from, () => box);
    this.journal.afterStoring(() => this.transmit(from, { type: "receipt", number }));
    return fresh ? envelope.durableMessage : undefined;
  }

  private boxOf(room: Address): Mailbox {
    const box = this.boxes.get(room) ?? { sent: 0, received: 0, stored: 0, unanswered: new Map() };
    this.boxes.set(room, box);
    return box;
  }
}
