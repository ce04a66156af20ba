/**
 * The acknowledged link, over datagrams that may be lost, repeated or reordered.
 *
 *   u16   this packet's number
 *   u16   the newest number received
 *   uint  which of the 30 packets before that one are missing, nearest in the lowest bit
 *   uint  how many ms ago the newest arrived
 *   u8    count of events, plus 64 if there is bulk, plus 128 if the sender's path may be full
 *   ...   if there are events, a u16 for the number of the first, and then the events
 *   ...   if there is bulk, a u8 count of its pieces, a u16 for the number of the first, and then the pieces
 *   ...   states, to the end of the packet
 *
 * A packet that arrives after a later one is dropped and counts as lost, so an old state never replaces a new one.
 */
import type { Point } from "@nearfield/world";
import { Backlog, HAS_BULK, type Load, QUICK_TRIES, type Weigh } from "./backlog.ts";
import { BulkReceiver, bulkPiece } from "./bulk.ts";
import { Reader, WireError, Writer } from "./bytes.ts";
import { type Codec, readAll, uint } from "./codec.ts";
import { EVENTS_PER_PACKET, readEvents, u16, unwrap } from "./event-lane.ts";
import { isOutage, LossMeter } from "./loss-meter.ts";
import { DATAGRAM_HEADER_BYTES, Pacer } from "./pacer.ts";

export const PACKET_LIMIT_BYTES = 1200;
/** Leaves room for a footer, and for the headers of SCTP and DTLS inside one UDP datagram. */
const FILL_BYTES = 1100;
export const KEEPALIVE_MS = 500;
/** An acknowledgement waits this long for data to ride on. */
const ACK_DELAY_MS = 200;
/** That of the side with little to say, most of whose packets would otherwise be nothing else. */
const LAZY_ACK_DELAY_MS = 400;
const ACK_EVERY_PACKETS = 20;
const ACK_WINDOW = 30;
const QUICK_REPEAT_MS = 25;
const STRAINED = 128;
const STRAINED_ACK_DELAY_MS = 60;
/** On a thin path a packet is kept this short, since the next urgent thing waits behind it. */
const PLAY_PACKET_MS = 70;
const BULK_PACKET_MS = 30;
const LEAST_FILL_BYTES = 160;
const PACKETS_PER_POLL = 16;
const SENT_RING = 256;
const NEVER = Number.POSITIVE_INFINITY;

const writer = new Writer();

/** Every event and state in a packet, repeats included, for an observer that is not one of the link's ends. */
export function messagesInPacket<Message>(codec: Codec<Message>, bytes: Uint8Array): Message[] {
  const reader = new Reader(bytes);
  for (const field of [u16, u16, uint, uint]) field.read(reader);
  const flags = reader.byte();
  const count = flags & EVENTS_PER_PACKET;
  if (count > 0) u16.read(reader);
  const events = Array.from({ length: count }, () => codec.read(reader));
  if (flags & HAS_BULK) readEvents(bulkPiece, reader, reader.byte(), 0);
  return readAll(codec, reader, events);
}

/** Of the packet that was sent `age` before the newest acknowledged one. */
function isMissing(age: number, missing: number): boolean {
  return age > ACK_WINDOW || (age > 0 && (missing >> (age - 1)) % 2 !== 0);
}

interface Flying {
  readonly number: number;
  readonly sentMs: number;
  readonly load: Load;
  overdue: boolean;
}

export interface LinkOptions {
  /** Every packet repeats all unacknowledged events, unpaced. For a sender of few and small ones that must not wait. */
  readonly eager?: boolean;
  /** Which side, if either, is slow to acknowledge while nothing is lost. */
  readonly lazy?: "this" | "other";
  /** Between proxies: no state replaces another, so sending slower sheds nothing. */
  readonly trunk?: boolean;
  /** Decides which states and effects go first when not all fit. */
  readonly weigh?: Weigh;
  /** A message to end a packet with, worth nothing if it comes late and so never repeated. */
  readonly footer?: (nowMs: number) => Uint8Array | undefined;
}

export class Link<Incoming> {
  heardMs = 0;
  /** How many packets were lost just before the latest that arrived. */
  skipped = 0;
  /** When a packet of this side was last acknowledged, which shows that both directions work. */
  answeredMs = -NEVER;
  /** Smoothed; zero before the first sample. */
  roundTripMs = 0;
  latestRoundTripMs = 0;
  private readonly codec: Codec<Incoming>;
  private readonly options: LinkOptions;
  private readonly backlog: Backlog;
  private readonly pacer: Pacer;
  private readonly losses = new LossMeter();
  private readonly bulk = new BulkReceiver();
  private readonly flying: Flying[] = [];
  private readonly sentAtMs = new Float64Array(SENT_RING);
  private readonly sentBytes = new Uint16Array(SENT_RING);
  /** A packet that is not acknowledged yet. The next is chosen once it is, so no peer can lag behind unnoticed. */
  private probe = 0;
  private probeSentMs = NEVER;
  /** Since the last packet, something was found lost. */
  private recovering = false;
  /** When the oldest packet went out that has been neither answered nor given up on. */
  private awaitedSinceMs = NEVER;
  private sent = 0;
  private acked = 0;
  private lastSentMs: number;
  private gapMs = NEVER;
  private quickRepeats = 0;
  private repeatAtMs = NEVER;
  private received = 0;
  private missing = 0;
  private receivedEvents = 0;
  private unackedPackets = 0;
  private ackAtMs = NEVER;
  private dueAtMs = NEVER;

  constructor(codec: Codec<Incoming>, nowMs: number, options: LinkOptions = {}) {
    this.codec = codec;
    this.options = options;
    this.heardMs = nowMs;
    this.lastSentMs = nowMs - KEEPALIVE_MS;
    this.backlog = new Backlog(options.weigh);
    this.pacer = new Pacer(nowMs, options.trunk ?? false);
  }

  /** For how long the other side has left a packet unacknowledged, whatever else it says. */
  unreadMs(nowMs: number): number {
    return Math.max(0, nowMs - this.probeSentMs);
  }

  /** The other side has fallen too far behind to be worth keeping. */
  get overflowed(): boolean {
    return this.backlog.overflowed;
  }

  get wakeAtMs(): number {
    return Math.min(this.sendAtMs, this.repeatAtMs, this.overdueAtMs);
  }

  /** Arrives exactly once and in order. It may wait until `gapMs` after the last packet, to share the next. */
  sendEvent(message: Uint8Array, gapMs = 0): void {
    this.backlog.events.add(message);
    this.announce(gapMs);
  }

  /** An event that only shows something `at` a place. A full path sends it by its rank, or not at all. */
  sendEffect(message: Uint8Array, at: Point, gapMs = 0): void {
    if (this.pacer.isStrained(this.lastSentMs)) this.backlog.addEffect(message, at, this.lastSentMs);
    else this.backlog.events.add(message);
    this.announce(gapMs);
  }

  /** Arrives once, and holds up nothing else. With a `key` it goes ahead of other bulk, and replaces one that waits. */
  sendBulk(message: Uint8Array, gapMs = 0, key?: string): void {
    this.backlog.bulk.send(message, key);
    this.gapMs = Math.min(this.gapMs, gapMs);
  }

  /**
   * Arrives, maybe more than once, unless a later state with the same key replaces it. A `brief` form, which builds on
   * the key's state before, goes instead on a clean link. If that one proves lost, the newest is sent again whole.
   */
  sendState(key: number, message: Uint8Array, gapMs = 0, brief?: Uint8Array, at?: Point): void {
    this.backlog.setState(key, message, brief, at, this.lastSentMs);
    this.announce(gapMs);
  }

  /** A state that makes no packet of its own before `dueAtMs`. */
  sendStateBy(key: number, message: Uint8Array, dueAtMs: number, at?: Point): void {
    this.sendState(key, message, NEVER, undefined, at);
    this.dueAtMs = Math.min(this.dueAtMs, dueAtMs);
  }

  withdrawState(key: number): void {
    this.backlog.withdrawState(key);
  }

  /** Throws a `WireError`, before it changes anything, if `bytes` is not a packet. */
  receive(bytes: Uint8Array, nowMs: number): Incoming[] {
    if (bytes.length > PACKET_LIMIT_BYTES) throw new WireError("packet too large");
    const reader = new Reader(bytes);
    const number = unwrap(u16.read(reader), this.received);
    const acked = unwrap(u16.read(reader), this.sent);
    const missing = reader.uint();
    const heldMs = reader.uint();
    if (number <= this.received) return [];
    if (acked > this.sent) throw new WireError("acknowledgement of a packet that was never sent");

    const flags = reader.byte();
    const carriesData = !reader.done;
    const messages = readEvents(this.codec, reader, flags & EVENTS_PER_PACKET, this.receivedEvents);
    const freshEvents = messages.length;
    const pieces = flags & HAS_BULK ? readEvents(bulkPiece, reader, reader.byte(), this.bulk.received) : undefined;
    readAll(this.codec, reader, messages);
    // First, so that a last word is not lost behind a goodbye.
    if (pieces) messages.unshift(...this.bulk.join(this.codec, pieces));

    this.receivedEvents += freshEvents;
    this.handleArrival(number, carriesData, (flags & STRAINED) !== 0, nowMs);
    if (acked > this.acked) this.handleAck(acked, missing, heldMs, nowMs);
    return messages;
  }

  poll(nowMs: number, send: (packet: Uint8Array) => void): void {
    const { backlog, pacer, options } = this;
    if (nowMs >= this.overdueAtMs) this.giveUpOnOverdue(nowMs);
    if (nowMs >= this.repeatAtMs) {
      this.repeatAtMs = NEVER;
      this.quickRepeats--;
      if (nowMs >= pacer.readyAtMs) backlog.repeat();
      this.resend();
    }
    if (nowMs < this.sendAtMs) return;
    if (backlog.hasUnsent && this.wantedAtMs < pacer.readyAtMs) pacer.handleHeld(nowMs);
    if (options.eager) backlog.events.rewind();
    let packets = 0;
    do send(this.nextPacket(nowMs));
    while (backlog.hasUnsent && ++packets < PACKETS_PER_POLL && nowMs >= this.readyAtMs);
    this.recovering = false;
    if (!backlog.hasUnsent) this.gapMs = NEVER;
    else this.gapMs = nowMs < this.readyAtMs ? 0 : QUICK_REPEAT_MS;
  }

  private get wantedAtMs(): number {
    return Math.min(this.ackAtMs, this.dueAtMs, this.lastSentMs + this.gapMs);
  }

  private get readyAtMs(): number {
    return this.options.eager && this.backlog.hasPlay ? -NEVER : this.pacer.readyAtMs;
  }

  private get sendAtMs(): number {
    return Math.min(Math.max(this.wantedAtMs, this.readyAtMs), this.lastSentMs + KEEPALIVE_MS);
  }

  private get patienceMs(): number {
    return this.roundTripMs * 1.25 + this.ackDelayMs("other") + 50;
  }

  private ackDelayMs(side: "this" | "other"): number {
    return this.options.lazy === side && !this.losses.lossy ? LAZY_ACK_DELAY_MS : ACK_DELAY_MS;
  }

  private get overdueAtMs(): number {
    return this.awaitedSinceMs + this.patienceMs;
  }

  private announce(gapMs: number): void {
    this.gapMs = Math.min(this.gapMs, gapMs);
    this.quickRepeats = QUICK_TRIES - 1;
  }

  private resend(): void {
    if (this.backlog.hasUnsent) this.gapMs = 0;
  }

  private nextPacket(nowMs: number): Uint8Array {
    const number = ++this.sent;
    u16.write(writer, number & 0xffff);
    u16.write(writer, this.received & 0xffff);
    writer.uint(this.missing);
    writer.uint(Math.round(nowMs - this.heardMs));
    const { backlog, pacer, options } = this;
    const { lossy } = this.losses;
    const within = (ms: number): number => Math.min(FILL_BYTES, Math.max(LEAST_FILL_BYTES, pacer.bytesIn(ms)));
    const room = { playBytes: options.eager ? FILL_BYTES : within(PLAY_PACKET_MS), bulkBytes: within(BULK_PACKET_MS) };
    const load = backlog.fill(writer, room, pacer.isStrained(nowMs) ? STRAINED : 0, !lossy, nowMs);
    if (backlog.hasPlay ? this.recovering : backlog.hasUnsent) pacer.beCautious(nowMs);
    const footer = options.footer?.(nowMs);
    if (footer) writer.bytes(footer);

    if (load.states.length > 0 || load.events || load.bulk) {
      // A packet that waited a whole ring for its answer was given up on long ago, and its load sent again.
      if (this.flying.length >= SENT_RING && this.flying[0]?.overdue) this.flying.shift();
      this.flying.push({ number, sentMs: nowMs, load, overdue: false });
      this.awaitedSinceMs = Math.min(this.awaitedSinceMs, nowMs);
      if (lossy && this.quickRepeats > 0) this.repeatAtMs = Math.min(this.repeatAtMs, nowMs + QUICK_REPEAT_MS);
    }
    if (this.probeSentMs === NEVER) {
      this.probe = number;
      this.probeSentMs = nowMs;
    }
    pacer.handleSent(writer.length, this.unreadMs(nowMs) < this.patienceMs + KEEPALIVE_MS, nowMs);
    this.sentAtMs[number % SENT_RING] = nowMs;
    this.sentBytes[number % SENT_RING] = writer.length;
    this.lastSentMs = nowMs;
    this.ackAtMs = this.dueAtMs = NEVER;
    this.unackedPackets = 0;
    return writer.take();
  }

  private handleArrival(number: number, carriesData: boolean, strained: boolean, nowMs: number): void {
    const skipped = number - this.received - 1;
    const all = 2 ** ACK_WINDOW - 1;
    this.missing = skipped >= ACK_WINDOW ? all : ((this.missing << (skipped + 1)) | ((1 << skipped) - 1)) & all;
    this.received = number;
    this.skipped = skipped;
    const { losses } = this;
    if (isOutage(skipped, nowMs - this.heardMs)) losses.noteOutage(nowMs);
    this.heardMs = nowMs;
    if (!strained) for (let lost = Math.min(skipped, 3); lost > 0; lost--) losses.note(true, nowMs);
    losses.note(false, nowMs);
    const delayMs = losses.lossy ? QUICK_REPEAT_MS : strained ? STRAINED_ACK_DELAY_MS : this.ackDelayMs("this");
    if (skipped > 0 || ++this.unackedPackets >= ACK_EVERY_PACKETS) this.ackAtMs = nowMs;
    else if (carriesData) this.ackAtMs = Math.min(this.ackAtMs, nowMs + delayMs);
  }

  private handleAck(acked: number, missing: number, heldMs: number, nowMs: number): void {
    if (this.sent - acked < SENT_RING) this.measure(acked, missing, heldMs, nowMs);
    this.acked = acked;
    this.answeredMs = nowMs;
    if (acked >= this.probe) this.probeSentMs = NEVER;
    while (this.flying.length > 0 && (this.flying[0] as Flying).number <= acked) {
      const { number, load } = this.flying.shift() as Flying;
      const lost = isMissing(acked - number, missing);
      if (lost) this.backlog.handleLost(load);
      else this.backlog.handleDelivered(load);
      this.losses.note(lost, nowMs);
      this.recovering ||= lost;
    }
    this.awaitNext();
    if (this.recovering || this.backlog.bulk.hasUnsent) this.resend();
  }

  /** What an acknowledgement says of the path. */
  private measure(acked: number, missing: number, heldMs: number, nowMs: number): void {
    const sentMs = this.sentAtMs[acked % SENT_RING] as number;
    const roundTripMs = Math.max(0, nowMs - sentMs - heldMs);
    this.latestRoundTripMs = roundTripMs;
    this.roundTripMs += (roundTripMs - this.roundTripMs) / (this.roundTripMs === 0 ? 1 : 8);

    const packets = acked - this.acked;
    const payloadBytes = this.sentBytes[acked % SENT_RING] as number;
    let [deliveredBytes, lostPackets, run, longestRun] = [0, 0, 0, 0];
    for (let age = 0; age < Math.min(packets, SENT_RING); age++) {
      const lost = isMissing(age, missing);
      run = lost ? run + 1 : 0;
      longestRun = Math.max(longestRun, run);
      if (lost) lostPackets++;
      else deliveredBytes += (this.sentBytes[(acked - age) % SENT_RING] as number) + DATAGRAM_HEADER_BYTES;
    }
    const outage = isOutage(longestRun, nowMs - this.answeredMs);
    this.pacer.handleFeedback(
      { sentMs, roundTripMs, payloadBytes, deliveredBytes, packets, lostPackets, outage },
      nowMs,
    );
    if (outage) this.losses.noteOutage(nowMs);
    this.losses.excuse(this.pacer.queuedMs);
  }

  private giveUpOnOverdue(nowMs: number): void {
    for (const packet of this.flying) {
      if (packet.overdue || nowMs < packet.sentMs + this.patienceMs) continue;
      packet.overdue = this.recovering = true;
      this.backlog.handleLost(packet.load);
    }
    this.awaitNext();
    this.resend();
  }

  private awaitNext(): void {
    this.awaitedSinceMs = this.flying.find(({ overdue }) => !overdue)?.sentMs ?? NEVER;
  }
}
