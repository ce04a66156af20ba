import { DATAGRAM_HEADER_BYTES } from "@nearfield/protocol";

/** One direction between two hosts. Shares are from 0 to 1. */
export interface Conditions {
  readonly delayMs: number;
  /** Up to this much is added to the delay, evenly. Jitter alone does not reorder. */
  readonly jitterMs?: number | undefined;
  readonly loss?: number | undefined;
  /** The mean length of a run of lost packets. */
  readonly burstPackets?: number | undefined;
  readonly duplication?: number | undefined;
  /** The share of packets that are held back, so that later ones pass them. */
  readonly reordering?: number | undefined;
  readonly bytesPerS?: number | undefined;
  /** A partition: nothing gets through. */
  readonly cut?: boolean | undefined;
}

/** IPv4, TCP with timestamps, TLS and a WebSocket frame. */
export const SEGMENT_HEADER_BYTES = 20 + 32 + 22 + 6;
const SEGMENT_BYTES = 1400;

/** How many packets a message takes: one datagram, or the segments of a stream. */
export function packetsOf(messageBytes: number, reliable: boolean): number {
  return reliable ? Math.ceil(messageBytes / SEGMENT_BYTES) : 1;
}

/** With all headers. */
export function wireBytesOf(messageBytes: number, reliable: boolean): number {
  return messageBytes + packetsOf(messageBytes, reliable) * (reliable ? SEGMENT_HEADER_BYTES : DATAGRAM_HEADER_BYTES);
}

/** Linux's least retransmission timeout. */
const LEAST_TIMEOUT_MS = 200;
const MOST_TIMEOUT_MS = 3000;
/** A segment that follows a lost one reveals the gap, and brings a repeat after a round trip instead of a timeout. */
const BUSY_WITHIN_MS = 100;

/** How long TCP takes to repeat a segment, lost `earlierLosses` times before, that followed the last by `gapMs`. */
export function repeatAfterMs(roundTripMs: number, earlierLosses: number, gapMs: number): number {
  if (earlierLosses === 0 && gapMs < BUSY_WITHIN_MS) return roundTripMs + BUSY_WITHIN_MS / 2;
  return Math.min(MOST_TIMEOUT_MS, (roundTripMs + LEAST_TIMEOUT_MS) * 2 ** earlierLosses);
}

const HELD_BACK_MS = 30;
/** What a capped link queues before it drops. */
const QUEUE_MS = 250;

/** Decides the fate of each packet on one direction of one connection. */
export class Wire {
  private readonly random: () => number;
  private losing = false;
  private freeAtMs = 0;
  private lastArrivalMs = 0;

  constructor(random: () => number) {
    this.random = random;
  }

  /** When a packet of `bytes` that leaves now arrives, unless it is lost. */
  carry(conditions: Conditions, bytes: number, nowMs: number): number | undefined {
    const { delayMs, jitterMs, bytesPerS, reordering, cut } = conditions;
    if (cut) return undefined;
    let leaveMs = nowMs;
    if (bytesPerS) {
      if (this.freeAtMs - nowMs > QUEUE_MS) return undefined;
      leaveMs = this.freeAtMs = Math.max(this.freeAtMs, nowMs) + (bytes / bytesPerS) * 1000;
    }
    if (this.loses(conditions)) return undefined;
    this.lastArrivalMs = Math.max(this.lastArrivalMs, leaveMs + delayMs + (jitterMs ? this.random() * jitterMs : 0));
    return this.lastArrivalMs + (reordering && this.random() < reordering ? this.random() * HELD_BACK_MS : 0);
  }

  duplicates({ duplication }: Conditions): boolean {
    return duplication ? this.random() < duplication : false;
  }

  /** Gilbert's two states, set so that `loss` is the share lost in the long run. */
  private loses({ loss, burstPackets = 1 }: Conditions): boolean {
    if (!loss) return false;
    if (burstPackets <= 1 || loss >= 1) return this.random() < loss;
    // A packet gets through between two runs, so a very high share needs longer runs.
    const runPackets = Math.max(burstPackets, loss / (1 - loss));
    this.losing = this.random() < (this.losing ? 1 - 1 / runPackets : loss / (runPackets * (1 - loss)));
    return this.losing;
  }
}
