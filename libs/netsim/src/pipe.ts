import { type Address, DATAGRAM_HEADER_BYTES } from "@nearfield/protocol";
import type { Agenda } from "./agenda.ts";
import type { Host } from "./host.ts";
import { type Conditions, packetsOf, repeatAfterMs, SEGMENT_HEADER_BYTES, Wire, wireBytesOf } from "./wire.ts";

/** What left a host, whether or not it arrives. */
export interface Transmission {
  readonly from: Host;
  readonly to: Host;
  readonly reliable: boolean;
  readonly bytes: Uint8Array;
  readonly packets: number;
  /** With all headers. */
  readonly wireBytes: number;
}

export interface PipeContext {
  readonly agenda: Agenda;
  conditions(from: Host, to: Host): Conditions;
  onSend: ((transmission: Transmission) => void) | undefined;
  onDeliver: ((from: Host, to: Host, bytes: Uint8Array) => void) | undefined;
}

interface Segment {
  /** Set on the last segment of a message. */
  readonly deliver: (() => void) | undefined;
  readonly wireBytes: number;
  readonly sentMs: number;
  arrived: boolean;
}

/** One direction of a connection: datagrams, or a stream that behaves as TCP does, ordered and stalled by loss. */
export class Pipe {
  readonly from: Host;
  readonly to: Host;
  /** The address under which `to` knows `from`. */
  readonly name: Address;
  readonly reliable: boolean;
  reverse: Pipe | undefined;
  private readonly context: PipeContext;
  private readonly wire: Wire;
  private readonly segments: Segment[] = [];
  private lastSentMs = Number.NEGATIVE_INFINITY;

  constructor(context: PipeContext, from: Host, to: Host, name: Address, reliable: boolean, random: () => number) {
    this.context = context;
    this.from = from;
    this.to = to;
    this.name = name;
    this.reliable = reliable;
    this.wire = new Wire(random);
  }

  /** Whether the far end still has this connection. */
  get heard(): boolean {
    return this.to.pipes.get(this.name) === this.reverse;
  }

  /** Of a stream: how long its oldest undelivered segment has been on the way. Nothing sent since has arrived. */
  get backlogMs(): number {
    const { nowMs } = this.context.agenda;
    return nowMs - (this.segments[0]?.sentMs ?? nowMs);
  }

  send(bytes: Uint8Array): void {
    const { from, to, reliable, context } = this;
    const packets = packetsOf(bytes.length, reliable);
    const wireBytes = wireBytesOf(bytes.length, reliable);
    context.onSend?.({ from, to, reliable, bytes, packets, wireBytes });
    const deliver = (): void => {
      if (!this.heard) return;
      context.onDeliver?.(from, to, bytes);
      to.core.receive(this.name, bytes, to.nowMs);
      to.poll();
    };
    if (reliable) {
      for (let left = packets; left > 0; left--) this.stream(left === 1 ? deliver : undefined, wireBytes / packets);
      return;
    }
    const conditions = context.conditions(from, to);
    for (let copies = this.wire.duplicates(conditions) ? 2 : 1; copies > 0; copies--) {
      const atMs = this.wire.carry(conditions, wireBytes, context.agenda.nowMs);
      if (atMs !== undefined) context.agenda.at(atMs, deliver);
    }
  }

  /** Tells the far end that the connection is closed. A datagram that says so may be lost like any other. */
  sendClose(onArrival: () => void): void {
    if (this.reliable) this.stream(onArrival, SEGMENT_HEADER_BYTES);
    else {
      const { agenda } = this.context;
      const atMs = this.wire.carry(this.context.conditions(this.from, this.to), DATAGRAM_HEADER_BYTES, agenda.nowMs);
      if (atMs !== undefined) agenda.at(atMs, onArrival);
    }
  }

  private stream(deliver: (() => void) | undefined, wireBytes: number): void {
    const { nowMs } = this.context.agenda;
    const segment: Segment = { deliver, wireBytes, sentMs: nowMs, arrived: false };
    this.segments.push(segment);
    this.transmit(segment, 0, nowMs - this.lastSentMs);
    this.lastSentMs = nowMs;
  }

  private transmit(segment: Segment, tries: number, gapMs: number): void {
    const { agenda } = this.context;
    const conditions = this.context.conditions(this.from, this.to);
    const atMs = this.wire.carry(conditions, segment.wireBytes, agenda.nowMs);
    if (atMs === undefined) {
      const roundTripMs = conditions.delayMs + this.context.conditions(this.to, this.from).delayMs;
      const waitMs = repeatAfterMs(roundTripMs, tries, gapMs);
      if (this.heard) agenda.at(agenda.nowMs + waitMs, () => this.transmit(segment, tries + 1, gapMs));
      return;
    }
    agenda.at(atMs, () => {
      segment.arrived = true;
      while (this.segments[0]?.arrived) this.segments.shift()?.deliver?.();
    });
  }
}
