import type { Point } from "@nearfield/world";
import { BulkSender } from "./bulk.ts";
import type { Writer } from "./bytes.ts";
import { EventLane, type Span } from "./event-lane.ts";

const EVENT_LIMIT = 2048;
const STATE_LIMIT = 16_384;
/** On a lossy link a message goes out this often before its acknowledgement is waited for. */
export const QUICK_TRIES = 3;
/** In the byte that counts a packet's events. */
export const HAS_BULK = 64;
/** An effect that has waited this long is no longer worth showing. */
const EFFECT_LIFE_MS = 500;
/** So that among messages that have not waited yet, the nearest comes first. */
const HEAD_START_MS = 20;

/** A state or, without a key, an effect: an event that is given its number only once there is room for it. */
interface Entry {
  readonly key: number | undefined;
  bytes: Uint8Array;
  /** What its first try carries, if that builds on the state before. */
  brief: Uint8Array | undefined;
  /** Where in the world it happens. */
  readonly at: Point | undefined;
  /** Since when the receiver has been out of date. */
  readonly sinceMs: number;
  rank: number;
  queued: boolean;
  /** Acknowledged, replaced or withdrawn. */
  closed: boolean;
  tries: number;
  /** What the latest packet that carried it had. */
  carrier: Load["states"] | undefined;
}

/** What one packet carried. */
export interface Load {
  readonly events: Span | undefined;
  readonly bulk: Span | undefined;
  readonly states: readonly Entry[];
}

/** How much it matters to the receiver to hear soon of what happens `at` a place, or at none. */
export type Weigh = (at: Point | undefined) => number;

export interface Room {
  /** For the whole packet, and for the packet once bulk is added. */
  readonly playBytes: number;
  readonly bulkBytes: number;
}

/** What a link has yet to get across, and what of it goes first: events, then states by rank, then bulk. */
export class Backlog {
  readonly events = new EventLane();
  readonly bulk = new BulkSender();
  private readonly weigh: Weigh | undefined;
  private readonly states = new Map<number, Entry>();
  private queue: Entry[] = [];

  /** Without `weigh`, states go in the order in which they came. */
  constructor(weigh: Weigh | undefined) {
    this.weigh = weigh;
  }

  get overflowed(): boolean {
    return this.events.length > EVENT_LIMIT || this.states.size > STATE_LIMIT;
  }

  get hasPlay(): boolean {
    return this.queue.length > 0 || this.events.unsent > 0;
  }

  get hasUnsent(): boolean {
    return this.hasPlay || this.bulk.hasUnsent;
  }

  addEffect(bytes: Uint8Array, at: Point, nowMs: number): void {
    this.enqueue(undefined, bytes, undefined, at, nowMs);
  }

  setState(
    key: number,
    bytes: Uint8Array,
    offered: Uint8Array | undefined,
    at: Point | undefined,
    nowMs: number,
  ): void {
    const old = this.states.get(key);
    if (old?.queued && old.tries === 0) {
      const both = old.brief && offered && Uint8Array.of(...old.brief, ...offered);
      old.brief = both && both.length < bytes.length ? both : undefined;
      old.bytes = bytes;
      return;
    }
    if (old) old.closed = true;
    const waited = old?.queued ? old : undefined;
    this.states.set(key, this.enqueue(key, bytes, waited ? undefined : offered, at, waited?.sinceMs ?? nowMs));
  }

  withdrawState(key: number): void {
    const state = this.states.get(key);
    if (state) this.close(state);
  }

  /** Writes as much as there is room for, with `flags` in the byte that counts the events. */
  fill(writer: Writer, room: Room, flags: number, clean: boolean, nowMs: number): Load {
    const { events, bulk } = this;
    const freeBytes = room.playBytes - writer.length - 3;
    let eventCount = events.countWithin(freeBytes, 1);
    let size = events.sizeOf(eventCount);
    if (this.weigh && !this.allFit(freeBytes - size)) this.rankQueue(this.weigh, nowMs);

    const states: Entry[] = [];
    let taken = 0;
    for (; taken < this.queue.length; taken++) {
      const entry = this.queue[taken] as Entry;
      if (entry.closed || (entry.key === undefined && nowMs - entry.sinceMs > EFFECT_LIFE_MS)) continue;
      if (!clean && entry.tries === 0) entry.brief = undefined;
      const { length } = formOf(entry);
      if (size + length > freeBytes && size > 0) break;
      size += length;
      if (entry.key !== undefined) states.push(entry);
      else events.add(entry.bytes);
    }
    if (taken > 0) this.queue = this.queue.slice(taken);
    if (events.unsent > eventCount) {
      const stateBytes = states.reduce((sum, state) => sum + formOf(state).length, 0);
      eventCount = Math.max(
        eventCount,
        events.countWithin(freeBytes - stateBytes + 2, size > 0 && stateBytes === 0 ? 1 : 0),
      );
    }

    bulk.refill(room.bulkBytes);
    const bulkCount = this.hasPlayLeft(eventCount)
      ? 0
      : bulk.countWithin(room.bulkBytes - writer.length - size - 4, size > 0 ? 0 : 1);
    writer.byte(eventCount | flags | (bulkCount > 0 ? HAS_BULK : 0));
    const eventSpan = events.write(writer, eventCount);
    if (bulkCount > 0) writer.byte(bulkCount);
    const load: Load = { events: eventSpan, bulk: bulk.write(writer, bulkCount), states };
    for (const state of states) {
      writer.bytes(formOf(state));
      state.queued = false;
      state.tries++;
      state.carrier = states;
    }
    return load;
  }

  handleDelivered(load: Load): void {
    for (const state of load.states) if (!state.closed) this.close(state);
    if (load.events) this.events.handleDelivered(load.events);
    if (load.bulk) this.bulk.handleDelivered(load.bulk);
  }

  handleLost(load: Load): void {
    for (const state of load.states) {
      if (state.carrier !== load.states) continue;
      const key = state.key as number;
      const newest = this.states.get(key);
      // As a new state, which the acknowledgement of its brief form does not close.
      if (newest !== state && newest?.brief) this.setState(key, newest.bytes, undefined, newest.at, state.sinceMs);
      else this.requeue(state);
    }
    if (load.events) this.events.handleLost(load.events);
    if (load.bulk) this.bulk.handleLost(load.bulk);
  }

  /** Sends again what may well be on its way, because waiting to find out would take too long. */
  repeat(): void {
    for (const state of this.states.values()) if (state.tries < QUICK_TRIES) this.requeue(state);
    this.events.rewind();
  }

  private hasPlayLeft(eventCount: number): boolean {
    return this.queue.length > 0 || this.events.unsent > eventCount;
  }

  private allFit(roomBytes: number): boolean {
    let size = 0;
    for (const { bytes } of this.queue) size += bytes.length;
    return size <= roomBytes;
  }

  /** Rank grows with waiting, so that what is far comes later and not never. */
  private rankQueue(weigh: Weigh, nowMs: number): void {
    const waitedMs = ({ sinceMs }: Entry): number => nowMs - sinceMs;
    this.queue = this.queue.filter(
      (entry) => !entry.closed && (entry.key !== undefined || waitedMs(entry) <= EFFECT_LIFE_MS),
    );
    for (const entry of this.queue) entry.rank = (waitedMs(entry) + HEAD_START_MS) * weigh(entry.at);
    this.queue.sort((a, b) => b.rank - a.rank);
  }

  private enqueue(
    key: number | undefined,
    bytes: Uint8Array,
    brief: Uint8Array | undefined,
    at: Point | undefined,
    sinceMs: number,
  ): Entry {
    const entry = {
      key,
      bytes,
      brief,
      at,
      sinceMs,
      rank: 0,
      queued: true,
      closed: false,
      tries: 0,
      carrier: undefined,
    };
    this.queue.push(entry);
    return entry;
  }

  private requeue(state: Entry): void {
    if (state.closed || state.queued) return;
    state.queued = true;
    this.queue.push(state);
  }

  private close(state: Entry): void {
    state.closed = true;
    this.states.delete(state.key as number);
  }
}

function formOf({ tries, brief, bytes }: Entry): Uint8Array {
  return (tries === 0 && brief) || bytes;
}
