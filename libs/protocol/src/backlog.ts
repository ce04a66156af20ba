import type { Writer } from "./bytes.ts";

const EVENT_LIMIT = 2048;
const STATE_LIMIT = 16_384;
const EVENTS_PER_PACKET = 127;
/** On a lossy link a message goes out this often before its acknowledgement is waited for. */
export const QUICK_TRIES = 3;

interface State {
  readonly key: number;
  bytes: Uint8Array;
  /** What its first try carries, if that builds on the state before. */
  brief: Uint8Array | undefined;
  queued: boolean;
  /** Acknowledged, replaced or withdrawn. */
  closed: boolean;
  tries: number;
  /** The latest packet that carried it. */
  carrier: Load | undefined;
}

/** What one packet carried. */
export interface Load {
  readonly firstEvent: number;
  readonly endEvent: number;
  readonly rewinds: number;
  readonly states: readonly State[];
}

/** What a link has yet to get across: events, each once and in order, and the newest state for each key. */
export class Backlog {
  private readonly events: Uint8Array[] = [];
  private ackedEvents = 0;
  private sentEvents = 0;
  private rewinds = 0;
  private readonly states = new Map<number, State>();
  private queue: State[] = [];

  get overflowed(): boolean {
    return this.events.length > EVENT_LIMIT || this.states.size > STATE_LIMIT;
  }

  get hasUnsent(): boolean {
    return this.queue.length > 0 || this.sentEvents < this.ackedEvents + this.events.length;
  }

  addEvent(bytes: Uint8Array): void {
    this.events.push(bytes);
  }

  setState(key: number, bytes: Uint8Array, offered?: Uint8Array): void {
    const old = this.states.get(key);
    if (old?.queued && old.tries === 0) {
      const both = old.brief && offered && Uint8Array.of(...old.brief, ...offered);
      old.brief = both && both.length < bytes.length ? both : undefined;
      old.bytes = bytes;
      return;
    }
    if (old) old.closed = true;
    const brief = old?.queued ? undefined : offered;
    const state: State = { key, bytes, brief, queued: true, closed: false, tries: 0, carrier: undefined };
    this.states.set(key, state);
    this.queue.push(state);
  }

  withdrawState(key: number): void {
    const state = this.states.get(key);
    if (state) this.close(state);
  }

  /** Writes as much as fits below `limitBytes`. */
  fill(writer: Writer, limitBytes: number, clean: boolean): Load {
    const firstEvent = this.sentEvents;
    const from = firstEvent - this.ackedEvents;
    let count = 0;
    let size = writer.length + 3;
    while (from + count < this.events.length && count < EVENTS_PER_PACKET) {
      size += (this.events[from + count] as Uint8Array).length;
      if (size > limitBytes && count > 0) break;
      count++;
    }
    writer.byte(count);
    if (count > 0) {
      writer.byte(firstEvent & 255);
      writer.byte((firstEvent >> 8) & 255);
      for (let index = 0; index < count; index++) writer.bytes(this.events[from + index] as Uint8Array);
      this.sentEvents += count;
    }

    const states: State[] = [];
    const load: Load = { firstEvent, endEvent: firstEvent + count, rewinds: this.rewinds, states };
    let taken = 0;
    for (; taken < this.queue.length; taken++) {
      const state = this.queue[taken] as State;
      if (state.closed) continue;
      if (!clean && state.tries === 0) state.brief = undefined;
      const bytes = (state.tries === 0 && state.brief) || state.bytes;
      if (writer.length + bytes.length > limitBytes && count + states.length > 0) break;
      writer.bytes(bytes);
      state.queued = false;
      state.tries++;
      state.carrier = load;
      states.push(state);
    }
    if (taken > 0) this.queue = this.queue.slice(taken);
    return load;
  }

  handleDelivered(load: Load): void {
    for (const state of load.states) if (!state.closed) this.close(state);
    // The receiver passes over events that come after a gap.
    if (load.firstEvent > this.ackedEvents) this.handleLostEvents(load);
    else if (load.endEvent > this.ackedEvents) {
      this.events.splice(0, load.endEvent - this.ackedEvents);
      this.ackedEvents = load.endEvent;
      this.sentEvents = Math.max(this.sentEvents, load.endEvent);
    }
  }

  handleLost(load: Load): void {
    for (const state of load.states) {
      if (state.carrier !== load) continue;
      const newest = this.states.get(state.key);
      // As a new state, which the acknowledgement of its brief form does not close.
      if (newest !== state && newest?.brief) this.setState(newest.key, newest.bytes);
      else this.requeue(state);
    }
    this.handleLostEvents(load);
  }

  /** Sends again what may well be on its way, because waiting to find out would take too long. */
  repeat(): void {
    for (const state of this.states.values()) if (state.tries < QUICK_TRIES) this.requeue(state);
    this.rewind();
  }

  /** The next packet starts at the oldest event that is not acknowledged. */
  rewind(): void {
    this.sentEvents = this.ackedEvents;
    this.rewinds++;
  }

  private handleLostEvents(load: Load): void {
    const needed = load.endEvent > load.firstEvent && load.endEvent > this.ackedEvents;
    if (needed && load.rewinds === this.rewinds) this.rewind();
  }

  private requeue(state: State): void {
    if (state.closed || state.queued) return;
    state.queued = true;
    this.queue.push(state);
  }

  private close(state: State): void {
    state.closed = true;
    this.states.delete(state.key);
  }
}
