import {
  type Address,
  type ClientToProxy,
  clientToProxy,
  encode,
  indexOf,
  type Join,
  KEEPALIVE_MS,
  Link,
  type ProxyToClient,
  proxyToClient,
  RateLimit,
} from "@nearfield/protocol";
import { BACKDATE_MS } from "@nearfield/rules";
import type { Point } from "@nearfield/world";
import type { HeldAvatar } from "./held-avatar.ts";
import type { HeldItem } from "./held-item.ts";
import { weightOf } from "./pacing.ts";
import type { Viewer } from "./viewer.ts";

const MESSAGES_PER_S = 300;
/** Covers the backlog that an honest client sends after an outage. */
const MESSAGE_BURST = 900;
const EAGER_TIME_MS = 3000;
const TIME_GAP_MS = 1000;
const STALL_MS = 1.5 * KEEPALIVE_MS;
/** How much slower than usual a packet may be before what it carries is re-dated. */
const QUEUEING_MS = 200;
/** Three full silences at once, and one more about every 30 s. */
const EXCUSED_BURST_MS = 3200;
const EXCUSED_MS_PER_S = 35;

/** One client's connection. */
export class Session implements Viewer {
  /** The next ticks at which its avatar needs a look, its view a refresh, and its link a poll. */
  lookTick = 0;
  refreshTick = 0;
  linkTick = 0;
  readonly address: Address;
  readonly id: number;
  readonly link: Link<ClientToProxy>;
  readonly messageRate = new RateLimit(MESSAGES_PER_S, MESSAGE_BURST);
  readonly chatRate = new RateLimit(0.5, 4);
  readonly askRate = new RateLimit(4, 8);
  readonly avatars = new Set<HeldAvatar>();
  readonly items = new Set<HeldItem>();
  /** The regions that it keeps subscribed. */
  regions: readonly number[] = [];
  versionChecked = false;
  join: Join | undefined;
  /** The match room has not heard of it on its present connection. */
  unannounced = false;
  /** Set once the match room has admitted the player. */
  placement: Placement | undefined;
  /** Set once the avatar's owner has confirmed this proxy as its home. */
  own: HeldAvatar | undefined;
  /** The centre of its view, once it has one. */
  focus: Point | undefined;
  /** When it is closed, unless it has joined by then. */
  deadlineMs: number;
  refused = false;
  /** Lost by strikes. */
  trusted = true;
  /** Before the latest packet. */
  private silenceMs = 0;
  private excusedUntilMs = 0;
  private paidUntilMs = 0;
  private readonly silenceBudget = new RateLimit(EXCUSED_MS_PER_S, EXCUSED_BURST_MS);
  private readonly wake: () => void;

  constructor(
    address: Address,
    nowMs: number,
    deadlineMs: number,
    matchMs: (nowMs: number) => number,
    wake: () => void,
  ) {
    this.address = address;
    this.id = indexOf(address);
    this.deadlineMs = deadlineMs;
    this.wake = wake;
    let firstTimeMs: number | undefined;
    let nextTimeMs = nowMs;
    const footer = (sentMs: number): Uint8Array | undefined => {
      if (!this.focus || sentMs < nextTimeMs) return undefined;
      firstTimeMs ??= sentMs;
      if (sentMs > firstTimeMs + EAGER_TIME_MS) nextTimeMs = sentMs + TIME_GAP_MS;
      return encode(proxyToClient, { type: "time", matchMs: Math.round(matchMs(sentMs)) });
    };
    this.link = new Link(clientToProxy, nowMs, { footer, lazy: "other", weigh: (at) => weightOf(this, at) });
  }

  receive(bytes: Uint8Array, nowMs: number): ClientToProxy[] {
    const { heardMs } = this.link;
    const messages = this.link.receive(bytes, nowMs);
    this.silenceMs = this.link.heardMs - heardMs;
    // Packets that a stall held up arrive in a burst, so a stall excuses lateness for as long again.
    // After a loss nothing is held up, and the first packet through repeats all that is late.
    if (this.silenceMs > STALL_MS && this.link.skipped === 0)
      this.excusedUntilMs = Math.max(this.excusedUntilMs, nowMs + this.silenceMs);
    return messages;
  }

  /**
   * How old an intent may be that says it is `ageMs` old. Each packet repeats the client's unacknowledged ones, so only
   * a silence delays them. A client can keep one on purpose, so what a silence excuses comes out of a budget.
   */
  lateMs(ageMs: number, nowMs: number): number {
    const usualMs = Math.min(BACKDATE_MS, this.link.roundTripMs / 2 + QUEUEING_MS);
    const excusedMs = Math.max(this.silenceMs, this.excusedUntilMs - nowMs);
    const neededMs = Math.min(ageMs, BACKDATE_MS, usualMs + excusedMs) - usualMs;
    // The intents of one silence pay once, for the oldest.
    const paidMs = Math.max(0, this.paidUntilMs - nowMs);
    if (neededMs <= paidMs) return usualMs + Math.max(0, neededMs);
    if (!this.silenceBudget.allow(nowMs, neededMs - paidMs)) return usualMs + paidMs;
    this.paidUntilMs = nowMs + neededMs;
    return usualMs + neededMs;
  }

  sendEvent(message: ProxyToClient | Uint8Array, gapMs = 0): void {
    this.link.sendEvent(bytesOf(message), gapMs);
    this.wake();
  }

  sendEffect(bytes: Uint8Array, at: Point, gapMs: number): void {
    this.link.sendEffect(bytes, at, gapMs);
    this.wake();
  }

  sendChat(bytes: Uint8Array, gapMs: number): void {
    this.link.sendBulk(bytes, gapMs);
    this.wake();
  }

  /** Only the newest answer to a question is worth sending. */
  sendAnswer(message: ProxyToClient): void {
    this.link.sendBulk(bytesOf(message), 0, message.type);
    this.wake();
  }

  sendState(key: number, message: ProxyToClient | Uint8Array, gapMs = 0, at?: Point, brief?: Uint8Array): void {
    this.link.sendState(key, bytesOf(message), gapMs, brief, at);
    this.wake();
  }

  sendStateBy(key: number, message: ProxyToClient | Uint8Array, dueAtMs: number, at?: Point): void {
    this.link.sendStateBy(key, bytesOf(message), dueAtMs, at);
    this.wake();
  }
}

/** Where the servers have a player's avatar, as far as this proxy has heard. */
export interface Placement {
  readonly avatar: number;
  ownerEpoch: number;
  server: number;
  /** The region whose subscribers get its records by the fast path. */
  region: number;
  /** A region that a server has put it in, and that `region` has yet to follow. */
  confirmedRegion: number | undefined;
}

function bytesOf(message: ProxyToClient | Uint8Array): Uint8Array {
  return message instanceof Uint8Array ? message : encode(proxyToClient, message);
}
