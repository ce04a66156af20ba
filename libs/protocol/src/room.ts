import type { Address, Output, Saved } from "./core.ts";
import { DurableChannel } from "./durable-channel.ts";
import { Journal } from "./journal.ts";
import type { Envelope } from "./messages.ts";
import { Outbox } from "./outbox.ts";

/** Of messages that wait for the store or for another room. Beyond it a room takes on no new business. */
const BACKLOG_LIMIT = 65_536;

/**
 * The three ways in which the match room or a region server speaks: at once, once it is stored, or by durable message.
 */
export class Room {
  readonly outbox = new Outbox();
  readonly journal: Journal;
  readonly durable: DurableChannel;
  /** Each with a mark of its present connection. */
  readonly connected = new Map<Address, object>();

  constructor(saved: Saved | undefined, encodeEnvelope: (to: Address, envelope: Envelope) => Uint8Array) {
    this.journal = new Journal(saved);
    this.durable = new DurableChannel(this.journal, (to, envelope) => this.send(to, encodeEnvelope(to, envelope)));
  }

  get swamped(): boolean {
    return this.journal.backlog + this.durable.backlog > BACKLOG_LIMIT;
  }

  connect(peer: Address): void {
    this.connected.set(peer, {});
    this.durable.handleConnect(peer);
  }

  disconnect(peer: Address): boolean {
    this.outbox.forget(peer);
    return this.connected.delete(peer);
  }

  send(to: Address, message: Uint8Array): void {
    if (this.connected.has(to)) this.outbox.send(to, message);
  }

  /** For what a successor must stand by. It is lost with the connection, as a message on its way would be. */
  announce(to: Address, message: Uint8Array): void {
    const connection = this.connected.get(to);
    if (!connection) return;
    this.journal.afterStoring(() => {
      if (this.connected.get(to) === connection) this.outbox.send(to, message);
    });
  }

  take(nowMs: number): Output[] {
    this.journal.flush(this.outbox, nowMs);
    return this.outbox.take();
  }
}
