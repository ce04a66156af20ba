/**
 * Congestion control. A link is not paced until its path shows a queue, or loses much. It then sends a little below
 * the rate that arrives, until the queue has drained, and tries for more only while something has to wait.
 */

/** IPv4, UDP, DTLS with ChaCha20-Poly1305, and SCTP's common and DATA headers. */
export const DATAGRAM_HEADER_BYTES = 20 + 8 + 29 + 28;
const LEAST_BYTES_PER_S = 1500;
/** A backlog that begins without a sign of congestion is let out this much faster than what went before. */
const CAUTIOUS_GAIN = 1.25;
const CAUTIOUS_BYTES_PER_S = 2000;
const BURST_MS = 20;
/** A round trip this much above the quickest, and past the path's own jitter, shows a queue. */
const QUEUE_MS = 30;
const JITTER_CAP_MS = 40;
/** The quickest round trip is that of the last two spans of this length. */
const BASE_SPAN_MS = 5000;
/** A delay that sending less does not bring down by now is the path's own. */
const DRAIN_WITHIN_MS = 800;
const OVERFLOW_LOSS_SHARE = 0.12;
/** Without a queue, only this much loss is a sign. A radio can lose less by itself. */
const HEAVY_LOSS_SHARE = 0.35;
const HEAVY_LOSS_WEIGHT = 1 / 32;
const RATE_SPAN_MS = 300;
/** Near the rate at which the path was last full, a rise is this small. It grows with the distance from there. */
const LEAST_RISE_SHARE = 0.015;
const RISE_GAIN = 0.3;
const STRAINED_MS = 600;
const UNPACED_AFTER_MS = 5000;
const UNPACED = Number.POSITIVE_INFINITY;
const LONG_AGO = Number.NEGATIVE_INFINITY;

/** What one acknowledgement says. */
export interface Feedback {
  /** Of the newest packet that it names. */
  readonly sentMs: number;
  readonly roundTripMs: number;
  readonly payloadBytes: number;
  /** Those that it is the first to speak of. Bytes are with headers. */
  readonly packets: number;
  readonly lostPackets: number;
  readonly deliveredBytes: number;
  /** What was lost was lost in an outage, which says nothing of the path's rate. */
  readonly outage: boolean;
}

/** The round trip when it was last seen to fall, and when that was. */
interface Drain {
  fromMs: number | undefined;
  sinceMs: number;
}

export class Pacer {
  bytesPerS = UNPACED;
  /** When the path last showed a queue. */
  queuedMs = LONG_AGO;
  private freeAtMs = LONG_AGO;
  private heldMs = LONG_AGO;
  private suspectedMs = LONG_AGO;
  private changedMs = LONG_AGO;
  private fullBytesPerS = 0;
  /** From a cut until the queue has drained. */
  private drain: Drain | undefined;
  private readonly trunk: boolean;
  private lastRoundTripMs = 0;
  private jitterMs = 0;
  private baseMs = UNPACED;
  private nextBaseMs = UNPACED;
  private baseSinceMs = 0;
  private lossShare = 0;
  private silenced = false;
  private deliveredBytesPerS = 0;
  private spanBytes = 0;
  private spanSinceMs: number;

  /** All that a `trunk` carries must arrive, so holding it back gains nothing until the path's queue overflows. */
  constructor(nowMs: number, trunk: boolean) {
    this.trunk = trunk;
    this.spanSinceMs = nowMs;
  }

  get readyAtMs(): number {
    return this.freeAtMs - BURST_MS;
  }

  /** Whether the path may be full, so that feedback is wanted soon and nothing should be sent twice. */
  isStrained(nowMs: number): boolean {
    return nowMs - Math.max(this.heldMs, this.suspectedMs) < STRAINED_MS;
  }

  /** The payload that takes `ms` on the path. */
  bytesIn(ms: number): number {
    return (this.bytesPerS * ms) / 1000 - DATAGRAM_HEADER_BYTES;
  }

  /** While nothing is `answered`, only enough goes to notice when the path is back. */
  handleSent(bytes: number, answered: boolean, nowMs: number): void {
    const silent = !answered && !this.trunk;
    const bytesPerS = silent ? LEAST_BYTES_PER_S : this.bytesPerS;
    this.silenced ||= silent;
    if (bytesPerS !== UNPACED)
      this.freeAtMs = Math.max(this.freeAtMs, nowMs) + ((bytes + DATAGRAM_HEADER_BYTES) / bytesPerS) * 1000;
  }

  /** Something that was due had to wait. */
  handleHeld(nowMs: number): void {
    this.heldMs = nowMs;
  }

  /** For a backlog of unknown size, which would fill a thin path before any feedback could say so. */
  beCautious(nowMs: number): void {
    if (this.bytesPerS !== UNPACED || this.trunk) return;
    this.setRate(this.deliveredBytesPerS * CAUTIOUS_GAIN + CAUTIOUS_BYTES_PER_S, nowMs);
    this.fullBytesPerS = 0;
  }

  handleFeedback(feedback: Feedback, nowMs: number): void {
    const { sentMs } = feedback;
    // On a thin path a long packet takes longer, with no queue at all.
    const roundTripMs = feedback.roundTripMs - (feedback.payloadBytes / this.bytesPerS) * 1000;
    const queueMs = Math.min(roundTripMs, this.lastRoundTripMs) - this.baseMs;
    this.measureDelay(feedback.roundTripMs, nowMs);
    this.jitterMs += (Math.min(JITTER_CAP_MS, Math.abs(roundTripMs - this.lastRoundTripMs)) - this.jitterMs) / 16;
    this.lastRoundTripMs = roundTripMs;
    this.measureDelivery(feedback);
    if (this.silenced) this.freeAtMs = Math.min(this.freeAtMs, nowMs);
    this.silenced = false;

    const limitMs = QUEUE_MS + 2 * this.jitterMs;
    // A link that sends next to nothing has not made the queue, and could not drain it.
    const busy = this.deliveredBytesPerS > LEAST_BYTES_PER_S * 0.8;
    const queued = busy && queueMs > limitMs;
    const overflows = queued && this.lossShare > OVERFLOW_LOSS_SHARE;
    if (busy && !this.trunk && roundTripMs - this.baseMs > limitMs) this.suspectedMs = nowMs;
    if (this.trunk ? overflows : queued) this.queuedMs = nowMs;
    if (sentMs < this.changedMs) return;

    if (overflows || (queued && !this.trunk && !this.drain)) this.cut(queueMs, nowMs);
    else if (busy && this.lossShare > HEAVY_LOSS_SHARE) this.cut(0, nowMs);
    else if (this.drain && queueMs > limitMs / 2) this.watch(this.drain, feedback.roundTripMs, queueMs, nowMs);
    else if (this.bytesPerS !== UNPACED) {
      this.drain = undefined;
      if (this.heldMs > this.changedMs && this.suspectedMs < nowMs) this.rise(nowMs);
      else if (nowMs - Math.max(this.changedMs, this.suspectedMs) > UNPACED_AFTER_MS) this.bytesPerS = UNPACED;
    }
  }

  private cut(queueMs: number, nowMs: number): void {
    const share = Math.max(0.6, 0.9 - queueMs / 1000);
    if (!this.drain) this.fullBytesPerS = this.deliveredBytesPerS;
    this.setRate(Math.min(this.bytesPerS, this.deliveredBytesPerS) * share, nowMs);
    this.drain = { fromMs: undefined, sinceMs: nowMs };
    this.lossShare = 0;
  }

  /** After a cut the round trip falls if the queue is this link's own, and stays if the path has only grown longer. */
  private watch(drain: Drain, roundTripMs: number, queueMs: number, nowMs: number): void {
    const changeMs = roundTripMs - (drain.fromMs ?? Number.POSITIVE_INFINITY);
    const noiseMs = QUEUE_MS + this.jitterMs;
    if (changeMs < -noiseMs) Object.assign(drain, { fromMs: roundTripMs, sinceMs: nowMs });
    else if (changeMs > 2 * noiseMs) this.cut(queueMs, nowMs);
    else if (nowMs - drain.sinceMs > DRAIN_WITHIN_MS) {
      this.baseMs = this.nextBaseMs = this.lastRoundTripMs = roundTripMs;
      this.deliveredBytesPerS = this.fullBytesPerS;
      this.drain = undefined;
      this.bytesPerS = UNPACED;
    }
  }

  private rise(nowMs: number): void {
    const { bytesPerS } = this;
    const stepBytesPerS = Math.abs(bytesPerS - this.fullBytesPerS) * RISE_GAIN;
    this.setRate(bytesPerS + Math.max(bytesPerS * LEAST_RISE_SHARE, stepBytesPerS), nowMs);
  }

  private setRate(bytesPerS: number, nowMs: number): void {
    this.bytesPerS = Math.max(LEAST_BYTES_PER_S, bytesPerS);
    this.changedMs = nowMs;
  }

  private measureDelay(roundTripMs: number, nowMs: number): void {
    if (nowMs - this.baseSinceMs > BASE_SPAN_MS) {
      this.baseMs = this.nextBaseMs;
      this.nextBaseMs = UNPACED;
      this.baseSinceMs = nowMs;
    }
    this.baseMs = Math.min(this.baseMs, roundTripMs);
    this.nextBaseMs = Math.min(this.nextBaseMs, roundTripMs);
  }

  private measureDelivery({ sentMs, roundTripMs, deliveredBytes, packets, lostPackets, outage }: Feedback): void {
    const arrivedMs = sentMs + roundTripMs;
    this.spanBytes += deliveredBytes;
    if (!outage) {
      this.lossShare += (lostPackets / packets - this.lossShare) * (1 - (1 - HEAVY_LOSS_WEIGHT) ** packets);
      if (arrivedMs - this.spanSinceMs < RATE_SPAN_MS) return;
      this.deliveredBytesPerS = (this.spanBytes * 1000) / (arrivedMs - this.spanSinceMs);
    }
    this.spanBytes = 0;
    this.spanSinceMs = arrivedMs;
  }
}
