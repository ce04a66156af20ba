/**
 * Which proxy a client is on, for the page and for Node programs alike. It makes before it breaks:
 *
 *   silence   0.6 s   prod the proxy ten times a second, so that a burst of loss is not taken for its death
 *             1.05 s  two keepalives are missing: dial the next best proxy as a standby
 *             1.6 s   move to the standby, once that has been heard from
 *
 * One packet from the old proxy calls it all off. With no other proxy, the link's own three seconds apply.
 */
import { type Address, addressOf, type Core, indexOf, KEEPALIVE_MS, type Output } from "@nearfield/protocol";
import type { ClientCore } from "./client-core.ts";
import type { Credentials, Parting } from "./connection.ts";

const PROD_AFTER_MS = KEEPALIVE_MS + 100;
const PROD_GAP_MS = 100;
const STANDBY_AFTER_MS = 2 * KEEPALIVE_MS + 50;
const MOVE_AFTER_MS = 3 * KEEPALIVE_MS + 100;
/** A program that has itself been stalled finds a long silence, and must first read what is waiting. */
const PRODS_BEFORE_STANDBY = 2;
/** A frozen proxy's system still accepts connections, so only time shows that a call leads nowhere. */
const DIAL_TIMEOUT_MS = 6000;
const WELCOME_TIMEOUT_MS = 8000;
/** The wait once every proxy has been tried. */
const RETRY_MS = { first: 200, longest: 2000, full: 3000 };
const NEVER = Number.POSITIVE_INFINITY;

/** In the last three it keeps trying by itself. */
export type RoamStatus = "connecting" | "playing" | "reconnecting" | "unreachable" | "full";

export interface RoamerOptions {
  /** From 0 to 1. */
  random(): number;
  /** Asked at each join, and no sooner: a standby that is never used learns nothing with which to take the player. */
  credentials(proxy: number): Credentials;
  /** The list of proxies, or the tickets, may be out of date. */
  onTrouble(): void;
  /** It will dial no more. */
  onParting?(parting: Parting): void;
}

interface Call {
  readonly to: Address;
  deadlineMs: number;
  /** For a standby, that the proxy has spoken. A relayed socket opens whether or not its proxy lives. */
  ready: boolean;
}

/** Wraps a player's core, and asks its driver to `open` and `close` proxies. A call that fails is a `disconnect`. */
export class Roamer implements Core {
  wakeAtMs = Number.NEGATIVE_INFINITY;
  status: RoamStatus = "connecting";
  private readonly client: ClientCore;
  private readonly core: Core;
  private readonly options: RoamerOptions;
  /** Those that have failed since the last welcome. They wait until the others have had their turn. */
  private readonly shunned = new Set<Address>();
  private proxies: readonly Address[] | undefined;
  private outputs: Output[] = [];
  /** The connection that the core is on. */
  private current: Call | undefined;
  /** The one being dialled, which is a standby while there is a current one. */
  private next: Call | undefined;
  private retryAtMs = Number.NEGATIVE_INFINITY;
  private rounds = 0;
  private metFull = false;
  private prods = 0;
  private proddedMs = Number.NEGATIVE_INFINITY;
  private parted = false;

  /** `core` is the client itself, or what wraps it. */
  constructor(client: ClientCore, core: Core, options: RoamerOptions) {
    this.client = client;
    this.core = core;
    this.options = options;
  }

  get proxy(): number | undefined {
    return this.current && indexOf(this.current.to);
  }

  /** The proxies that it may use, best first. It waits for the first call, and never leaves a working one for a better. */
  prefer(proxies: readonly number[]): void {
    if (this.proxies?.length === 0 && proxies.length > 0) this.retryAtMs = Number.NEGATIVE_INFINITY;
    this.proxies = proxies.map((proxy) => addressOf("proxy", proxy));
  }

  /** A second call for the current proxy means a better transport to it. */
  connect(proxy: Address, nowMs: number): void {
    if (proxy === this.current?.to) this.join(this.current, nowMs);
    else if (proxy === this.next?.to && !this.current) this.join(this.next, nowMs);
  }

  disconnect(proxy: Address, nowMs: number, full = false): void {
    if (proxy === this.next?.to) {
      this.metFull ||= full;
      this.giveUpNext();
    } else if (proxy === this.current?.to) {
      // One dropped link says little about its proxy, and a dead one refuses the next call at once.
      this.giveUpCurrent(nowMs, this.status !== "playing");
    }
  }

  receive(from: Address, bytes: Uint8Array, nowMs: number): void {
    if (from === this.current?.to) {
      this.core.receive(from, bytes, nowMs);
    } else if (from === this.next?.to) {
      this.next.ready = true;
    }
  }

  poll(nowMs: number): Output[] {
    const dueMs = this.parted ? NEVER : this.watch(nowMs);
    for (const output of this.core.poll(nowMs)) {
      if (output.kind === "close") this.handleClosed(output.reason, nowMs);
      else this.outputs.push(output);
    }
    const retryAtMs = this.parted || this.current || this.next ? NEVER : this.seek(nowMs);
    const deadlineMs = Math.min(this.current?.deadlineMs ?? NEVER, this.next?.deadlineMs ?? NEVER);
    this.wakeAtMs = Math.min(this.core.wakeAtMs, dueMs, retryAtMs, deadlineMs);
    const { outputs } = this;
    this.outputs = [];
    return outputs;
  }

  /** Returns when to look again. */
  private watch(nowMs: number): number {
    if (this.next && nowMs >= this.next.deadlineMs) this.giveUpNext();
    if (this.current && this.client.playing) this.handleWelcome(this.current);
    if (this.current && nowMs >= this.current.deadlineMs) this.giveUpCurrent(nowMs, true);
    const { current, next } = this;
    const { connection } = this.client;
    if (!current) {
      if (next?.ready) this.join(next, nowMs);
      return NEVER;
    }

    const { heardMs } = connection;
    // The core has closed its link, and this poll will say why.
    if (heardMs === undefined) return NEVER;
    const silenceMs = nowMs - heardMs;
    if (silenceMs < PROD_AFTER_MS) {
      this.prods = 0;
      this.hangUpNext();
      return heardMs + PROD_AFTER_MS;
    }
    if (next?.ready && silenceMs >= MOVE_AFTER_MS) {
      this.giveUpCurrent(nowMs, true);
      this.join(next, nowMs);
      return NEVER;
    }
    if (!next && silenceMs >= STANDBY_AFTER_MS && this.prods >= PRODS_BEFORE_STANDBY) {
      this.options.onTrouble();
      this.dial(nowMs);
    }
    if (nowMs >= this.proddedMs + PROD_GAP_MS) {
      this.prods++;
      this.proddedMs = nowMs;
      connection.prod();
    }
    const stepsMs = [STANDBY_AFTER_MS, MOVE_AFTER_MS].filter((afterMs) => afterMs > silenceMs);
    return Math.min(this.proddedMs + PROD_GAP_MS, heardMs + Math.min(...stepsMs));
  }

  /** With no connection and no call. Returns when to try again. */
  private seek(nowMs: number): number {
    if (nowMs < this.retryAtMs) return this.retryAtMs;
    if (!this.proxies || this.dial(nowMs)) return NEVER;
    const waitMs = this.metFull ? RETRY_MS.full : Math.min(RETRY_MS.longest, RETRY_MS.first * 2 ** this.rounds++);
    this.status = this.metFull ? "full" : "unreachable";
    this.metFull = false;
    this.shunned.clear();
    this.options.onTrouble();
    // The jitter keeps players who were turned away together from all coming back together.
    this.retryAtMs = nowMs + waitMs * (0.5 + this.options.random() / 2);
    return this.retryAtMs;
  }

  private dial(nowMs: number): boolean {
    const to = this.proxies?.find((proxy) => proxy !== this.current?.to && !this.shunned.has(proxy));
    if (to === undefined) return false;
    this.next = { to, deadlineMs: nowMs + DIAL_TIMEOUT_MS, ready: false };
    this.outputs.push({ kind: "open", to });
    return true;
  }

  private join(call: Call, nowMs: number): void {
    if (call === this.next) this.next = undefined;
    this.current = call;
    call.deadlineMs = nowMs + WELCOME_TIMEOUT_MS;
    this.client.connection.credentials = this.options.credentials(indexOf(call.to));
    this.core.connect(call.to, nowMs);
  }

  private handleWelcome(call: Call): void {
    if (call.deadlineMs === NEVER) return;
    call.deadlineMs = NEVER;
    this.status = "playing";
    this.rounds = 0;
    this.metFull = false;
    this.shunned.clear();
  }

  private handleClosed(reason: string, nowMs: number): void {
    const { parting } = this.client.connection;
    if (parting === undefined || parting === "full") {
      this.metFull ||= parting === "full";
      this.giveUpCurrent(nowMs, true, reason);
      return;
    }
    this.parted = true;
    if (this.current) this.outputs.push({ kind: "close", to: this.current.to, reason });
    this.current = undefined;
    this.hangUpNext();
    this.options.onParting?.(parting);
  }

  private giveUpCurrent(nowMs: number, shun: boolean, reason = "lost"): void {
    if (!this.current) return;
    const { to } = this.current;
    this.current = undefined;
    if (shun) this.shunned.add(to);
    if (this.status === "playing") this.status = "reconnecting";
    this.outputs.push({ kind: "close", to, reason });
    this.core.disconnect(to, nowMs);
    this.options.onTrouble();
  }

  private giveUpNext(): void {
    if (this.next) this.shunned.add(this.next.to);
    this.hangUpNext();
  }

  private hangUpNext(): void {
    if (this.next) this.outputs.push({ kind: "close", to: this.next.to, reason: "not needed" });
    this.next = undefined;
  }
}
