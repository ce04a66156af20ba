/**
 * The acknowledged link, over datagrams that may be lost, repeated or reordered.
 *
 *   u16   this packet's number
 *   u16   the newest number received
 *   uint  which of the 30 packets before that one are missing, nearest in the lowest bit
 *   uint  how many ms ago the newest arrived
 *   u8    count of events; if any, a u16 for the number of the first, and then the events
 *   ...   states, to the end of the packet
 *
 * A packet that arrives after a later one is dropped and counts as lost, so an old state never replaces a new one.
 */
import { Backlog, type Load, QUICK_TRIES } from "./backlog.ts";
import { Reader, WireError, Writer } from "./bytes.ts";
import { type Codec, fixed, readAll, uint } from "./codec.ts";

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
/** A link counts as lossy from the first share on, until it is below the second. */
const LOSSY_SHARE = 0.02;
const CLEAN_SHARE = 0.006;
const LOSS_WEIGHT = 1 / 80;
const PACKETS_PER_POLL = 16;
const SENT_RING = 128;
const NEVER = Number.POSITIVE_INFINITY;

const u16 = fixed(2, 1);
const writer = new Writer();

/** The whole number nearest to `near` whose lowest 16 bits are `low`. */
function unwrap(low: number, near: number): number {
  return near + (((low - near) << 16) >> 16);
}

/** Every message in a packet, repeats included, for an observer that is not one of the link's ends. */
export function messagesInPacket<Message>(codec: Codec<Message>, bytes: Uint8Array): Message[] {
  const reader = new Reader(bytes);
  for (const field of [u16, u16, uint, uint]) field.read(reader);
  if (reader.byte() > 0) u16.read(reader);
  const messages: Message[] = [];
  readAll(codec, reader, messages);
  return messages;
}

interface Flying {
  readonly number: number;
  readonly sentMs: number;
  readonly load: Load;
  overdue: boolean;
}

export interface LinkOptions {
  /** Every packet repeats all unacknowledged events. For a sender of few and small ones that must not wait. */
  readonly eager?: boolean;
  /** Which side, if either, is slow to acknowledge while nothing is lost. */
  readonly lazy?: "this" | "other";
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
  private readonly backlog = new Backlog();
  private readonly flying: Flying[] = [];
  private readonly sentAtMs = new Float64Array(SENT_RING);
  /** When the oldest packet went out that has been neither answered nor given up on. */
  private awaitedSinceMs = NEVER;
  private sent = 0;
  private acked = 0;
  private lastSentMs = -NEVER;
  private gapMs = NEVER;
  private quickRepeats = 0;
  private repeatAtMs = NEVER;
  private received = 0;
  private missing = 0;
  private receivedEvents = 0;
  private unackedPackets = 0;
  private ackAtMs = NEVER;
  private lossShare = 0;
  private lossy = false;
  private dueAtMs = NEVER;

  constructor(codec: Codec<Incoming>, nowMs: number, options: LinkOptions = {}) {
    this.codec = codec;
    this.options = options;
    this.heardMs = nowMs;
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
    this.backlog.addEvent(message);
    this.announce(gapMs);
  }

  /**
   * Arrives, maybe more than once, unless a later state with the same key replaces it. A `brief` form, which builds on
   * the key's state before, goes instead on a clean link. If that one proves lost, the newest is sent again whole.
   */
  sendState(key: number, message: Uint8Array, gapMs = 0, brief?: Uint8Array): void {
    this.backlog.setState(key, message, brief);
    this.announce(gapMs);
  }

  /** A state that makes no packet of its own before `dueAtMs`. */
  sendStateBy(key: number, message: Uint8Array, dueAtMs: number): void {
    this.sendState(key, message, NEVER);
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

    const messages: Incoming[] = [];
    const eventCount = reader.byte();
    const firstEvent = eventCount > 0 ? unwrap(u16.read(reader), this.receivedEvents) : 0;
    for (let index = 0; index < eventCount; index++) {
      const event = this.codec.read(reader);
      if (firstEvent + index === this.receivedEvents + messages.length) messages.push(event);
    }
    const freshEvents = messages.length;
    const carriesData = eventCount > 0 || !reader.done;
    readAll(this.codec, reader, messages);

    this.receivedEvents += freshEvents;
    this.handleArrival(number, carriesData, nowMs);
    if (acked > this.acked) this.handleAck(acked, missing, heldMs, nowMs);
    return messages;
  }

  poll(nowMs: number, send: (packet: Uint8Array) => void): void {
    if (nowMs >= this.overdueAtMs) this.giveUpOnOverdue(nowMs);
    if (nowMs >= this.repeatAtMs) {
      this.repeatAtMs = NEVER;
      this.quickRepeats--;
      this.backlog.repeat();
      this.resend();
    }
    if (nowMs < this.sendAtMs) return;
    if (this.options.eager) this.backlog.rewind();
    let packets = 0;
    do send(this.nextPacket(nowMs));
    while (this.backlog.hasUnsent && ++packets < PACKETS_PER_POLL);
    this.gapMs = this.backlog.hasUnsent ? QUICK_REPEAT_MS : NEVER;
  }

  private get sendAtMs(): number {
    return Math.min(this.ackAtMs, this.dueAtMs, this.lastSentMs + Math.min(this.gapMs, KEEPALIVE_MS));
  }

  private get patienceMs(): number {
    return this.roundTripMs * 1.25 + this.ackDelayMs("other") + 50;
  }

  private ackDelayMs(side: "this" | "other"): number {
    return this.options.lazy === side && !this.lossy ? LAZY_ACK_DELAY_MS : ACK_DELAY_MS;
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
    const load = this.backlog.fill(writer, FILL_BYTES, !this.lossy);
    const footer = this.options.footer?.(nowMs);
    if (footer) writer.bytes(footer);

    if (load.states.length > 0 || load.endEvent > load.firstEvent) {
      // A packet that waited a whole ring for its answer was given up on long ago, and its load sent again.
      if (this.flying.length >= SENT_RING && this.flying[0]?.overdue) this.flying.shift();
      this.flying.push({ number, sentMs: nowMs, load, overdue: false });
      this.awaitedSinceMs = Math.min(this.awaitedSinceMs, nowMs);
      if (this.lossy && this.quickRepeats > 0) this.repeatAtMs = Math.min(this.repeatAtMs, nowMs + QUICK_REPEAT_MS);
    }
    this.sentAtMs[number % SENT_RING] = nowMs;
    this.lastSentMs = nowMs;
    this.ackAtMs = this.dueAtMs = NEVER;
    this.unackedPackets = 0;
    return writer.take();
  }

  private handleArrival(number: number, carriesData: boolean, nowMs: number): void {
    const skipped = number - this.received - 1;
    const all = 2 ** ACK_WINDOW - 1;
    this.missing = skipped >= ACK_WINDOW ? all : ((this.missing << (skipped + 1)) | ((1 << skipped) - 1)) & all;
    this.received = number;
    this.skipped = skipped;
    this.heardMs = nowMs;
    // An outage is one event, not a lossy link.
    for (let lost = Math.min(skipped, 3); lost > 0; lost--) this.noteFate(true);
    this.noteFate(false);
    if (skipped > 0 || ++this.unackedPackets >= ACK_EVERY_PACKETS) this.ackAtMs = nowMs;
    else if (carriesData)
      this.ackAtMs = Math.min(this.ackAtMs, nowMs + (this.lossy ? QUICK_REPEAT_MS : this.ackDelayMs("this")));
  }

  private handleAck(acked: number, missing: number, heldMs: number, nowMs: number): void {
    this.acked = acked;
    this.answeredMs = nowMs;
    if (this.sent - acked < SENT_RING) {
      const sampleMs = Math.max(0, nowMs - (this.sentAtMs[acked % SENT_RING] as number) - heldMs);
      this.latestRoundTripMs = sampleMs;
      this.roundTripMs += (sampleMs - this.roundTripMs) / (this.roundTripMs === 0 ? 1 : 8);
    }
    let anyLost = false;
    while (this.flying.length > 0 && (this.flying[0] as Flying).number <= acked) {
      const { number, load } = this.flying.shift() as Flying;
      const age = acked - number;
      const lost = age > ACK_WINDOW || (age > 0 && (missing >> (age - 1)) % 2 !== 0);
      if (lost) this.backlog.handleLost(load);
      else this.backlog.handleDelivered(load);
      this.noteFate(lost);
      anyLost ||= lost;
    }
    this.awaitNext();
    if (anyLost) this.resend();
  }

  private giveUpOnOverdue(nowMs: number): void {
    for (const packet of this.flying) {
      if (packet.overdue || nowMs < packet.sentMs + this.patienceMs) continue;
      packet.overdue = true;
      this.backlog.handleLost(packet.load);
    }
    this.awaitNext();
    this.resend();
  }

  private awaitNext(): void {
    this.awaitedSinceMs = this.flying.find(({ overdue }) => !overdue)?.sentMs ?? NEVER;
  }

  private noteFate(lost: boolean): void {
    this.lossShare += ((lost ? 1 : 0) - this.lossShare) * LOSS_WEIGHT;
    this.lossy = this.lossShare > (this.lossy ? CLEAN_SHARE : LOSSY_SHARE);
  }
}
