import type { Reader, Writer } from "./bytes.ts";
import { type Codec, fixed } from "./codec.ts";

export const u16 = fixed(2, 1);
export const EVENTS_PER_PACKET = 63;

/** The whole number nearest to `near` whose lowest 16 bits are `low`. */
export function unwrap(low: number, near: number): number {
  return near + (((low - near) << 16) >> 16);
}

/** The events of one lane that one packet carried. */
export interface Span {
  readonly first: number;
  readonly end: number;
  readonly rewinds: number;
}

/** Reads `count` events, and adds to `fresh` those that follow on from the `received` so far. */
export function readEvents<Event>(codec: Codec<Event>, reader: Reader, count: number, received: number): Event[] {
  const fresh: Event[] = [];
  const first = count > 0 ? unwrap(u16.read(reader), received) : 0;
  for (let index = 0; index < count; index++) {
    const event = codec.read(reader);
    if (first + index === received + fresh.length) fresh.push(event);
  }
  return fresh;
}

/** The sending end of numbered events, which arrive once and in order. A loss sends all after it again. */
export class EventLane {
  /** From the oldest that is not acknowledged. */
  private readonly events: Uint8Array[] = [];
  private acked = 0;
  private sent = 0;
  private rewinds = 0;

  get length(): number {
    return this.events.length;
  }

  get unsent(): number {
    return this.acked + this.events.length - this.sent;
  }

  add(bytes: Uint8Array): void {
    this.events.push(bytes);
  }

  /** How many of the unsent fit in `roomBytes`, and no fewer than `least` if there are any. */
  countWithin(roomBytes: number, least: number): number {
    const from = this.sent - this.acked;
    const most = Math.min(this.unsent, EVENTS_PER_PACKET);
    let count = 0;
    for (let size = 2; count < most; count++) {
      size += (this.events[from + count] as Uint8Array).length;
      if (size > roomBytes && count >= least) break;
    }
    return count;
  }

  sizeOf(count: number): number {
    const from = this.sent - this.acked;
    let size = count > 0 ? 2 : 0;
    for (let index = 0; index < count; index++) size += (this.events[from + index] as Uint8Array).length;
    return size;
  }

  write(writer: Writer, count: number): Span | undefined {
    if (count === 0) return undefined;
    const first = this.sent;
    u16.write(writer, first & 0xffff);
    for (; this.sent < first + count; this.sent++) writer.bytes(this.events[this.sent - this.acked] as Uint8Array);
    return { first, end: this.sent, rewinds: this.rewinds };
  }

  handleDelivered(span: Span): void {
    // The receiver passes over events that come after a gap.
    if (span.first > this.acked) this.handleLost(span);
    else if (span.end > this.acked) {
      this.events.splice(0, span.end - this.acked);
      this.acked = span.end;
      this.sent = Math.max(this.sent, span.end);
    }
  }

  handleLost({ end, rewinds }: Span): void {
    if (end > this.acked && rewinds === this.rewinds) this.rewind();
  }

  /** The next packet starts at the oldest event that is not acknowledged. */
  rewind(): void {
    this.sent = this.acked;
    this.rewinds++;
  }
}
