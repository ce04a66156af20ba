/**
 * Which proxy a client is on, for the page and for Node programs alike. It makes before it breaks:
 *
 *   silence   0.6 s   prod the proxy ten times a second, so that a burst of loss is not taken for its death
 *             1.05 s  two keepalives are missing: dial the next best proxy as a standby, and another every 0.5 s until one
 *                     is heard from, since a machine may take several proxies down with it
 *             1.4 s   move to the first standby that has been heard from
 *
 * One packet from the old proxy calls it all off. With no other proxy, the link's own three seconds apply.
 */
import { type Address, addressOf, type Core, indexOf, KEEPALIVE_MS, type Output } from "@nearfield/protocol";
import type { ClientCore } from "./client-core.ts";
import type { Credentials, Parting } from "./connection.ts";

const PROD_AFTER_MS = KEEPALIVE_MS + 100;
const PROD_GAP_MS = 100;
const STANDBY_AFTER_MS = 2 * KEEPALIVE_MS + 50;
/** Leaves the join over half a second of the two that a failover may take. */
const MOVE_AFTER_MS = 1400;
/** A program that has itself been stalled finds a long silence, and must first read what is waiting. */
const PRODS_BEFORE_STANDBY = 2;
const DIAL_GAP_MS = 500;
/** A frozen proxy's system still accepts connections, so only time shows that a call leads nowhere. */
const DIAL_TIMEOUT_MS = 6000;
const WELCOME_TIMEOUT_MS = 8000;
/** The wait once every proxy has been tried. */
const RETRY_MS = { first: 200, longest: 2000, full: 3000 };
/** The same where there is no CPU for newcomers, so that those who wait take little of it from those who play. */
const BUSY_RETRY_MS = { first: 1500, longest: 12_000 };
const NEVER = Number.POSITIVE_INFINITY;

/** In the last four it keeps trying by itself. */
export type RoamStatus = "connecting" | "playing" | "reconnecting" | "unreachable" | "full" | "busy";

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
  private busy: readonly Address[] = [];
  private outputs: Output[] = [];
  /** The connection that the core is on. */
  private current: Call | undefined;
  /** Those being dialled, best first. They are standbys while there is a current one. */
  private readonly calls = new Map<Address, Call>();
  private dialledMs = Number.NEGATIVE_INFINITY;
  private retryAtMs = Number.NEGATIVE_INFINITY;
  private rounds = 0;
  private metFull = false;
  private metBusy = false;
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

  /**
   * The proxies that it may use, best first. It waits for the first call, and never leaves a working one for a better.
   * A newcomer does not call those that are `busy`: Node accepts one connection in each turn of its event loop, so a
   * crowd that came only to be refused by a slow proxy would keep its returning players waiting.
   */
  prefer(proxies: readonly number[], busy: readonly number[] = []): void {
    const wasShutOut = this.proxies?.every((to) => this.busy.includes(to));
    this.proxies = proxies.map((proxy) => addressOf("proxy", proxy));
    this.busy = this.proxies.filter((to) => busy.includes(indexOf(to)));
    if (wasShutOut && this.proxies.some((to) => !this.busy.includes(to))) this.retryAtMs = Number.NEGATIVE_INFINITY;
  }

  /** A second call for the current proxy means a better transport to it. */
  connect(proxy: Address, nowMs: number): void {
    const call = this.current ?? this.calls.get(proxy);
    if (call?.to === proxy) this.join(call, nowMs);
  }

  /** A proxy has no CPU for a newcomer. Call it before the `disconnect` that follows. */
  handleBusy(): void {
    if (this.status !== "playing") this.metBusy = true;
  }

  disconnect(proxy: Address, nowMs: number, full = false): void {
    if (this.calls.has(proxy)) {
      this.metFull ||= full;
      this.giveUpCall(proxy);
    } else if (proxy === this.current?.to) {
      // One dropped link says little about its proxy, and a dead one refuses the next call at once.
      this.giveUpCurrent(nowMs, this.status !== "playing");
    }
  }

  receive(from: Address, bytes: Uint8Array, nowMs: number): void {
    const call = this.calls.get(from);
    if (call) call.ready = true;
    else if (from === this.current?.to) this.core.receive(from, bytes, nowMs);
  }

  poll(nowMs: number): Output[] {
    for (const { to, deadlineMs } of this.calls.values()) if (nowMs >= deadlineMs) this.giveUpCall(to);
    if (this.current && this.client.playing) this.handleWelcome(this.current);
    if (this.current && nowMs >= this.current.deadlineMs) this.giveUpCurrent(nowMs, true);
    const watchAtMs = this.watch(nowMs);
    for (const output of this.core.poll(nowMs)) {
      if (output.kind === "close") this.handleClosed(output.reason, nowMs);
      else this.outputs.push(output);
    }
    const seekAtMs = this.parted || this.current ? NEVER : this.seek(nowMs);
    this.wakeAtMs = Math.min(this.core.wakeAtMs, watchAtMs, seekAtMs, this.current?.deadlineMs ?? NEVER);
    for (const { deadlineMs } of this.calls.values()) this.wakeAtMs = Math.min(this.wakeAtMs, deadlineMs);
    const { outputs } = this;
    this.outputs = [];
    return outputs;
  }

  private get readyCall(): Call | undefined {
    return [...this.calls.values()].find(({ ready }) => ready);
  }

  /** Looks after the current connection. Returns when to look again. */
  private watch(nowMs: number): number {
    const { connection } = this.client;
    const { heardMs } = connection;
    if (!this.current || heardMs === undefined) return NEVER;
    const silenceMs = nowMs - heardMs;
    if (silenceMs < PROD_AFTER_MS) {
      if (this.prods > 0) this.callOff();
      return heardMs + PROD_AFTER_MS;
    }
    const standby = this.readyCall;
    if (standby && silenceMs >= MOVE_AFTER_MS) {
      this.giveUpCurrent(nowMs, true);
      this.join(standby, nowMs);
      return NEVER;
    }
    if (!standby && silenceMs >= STANDBY_AFTER_MS && this.prods >= PRODS_BEFORE_STANDBY) {
      this.options.onTrouble();
      this.dialAnother(nowMs);
    }
    if (nowMs >= this.proddedMs + PROD_GAP_MS) {
      this.prods++;
      this.proddedMs = nowMs;
      connection.prod();
    }
    const stepsMs = [STANDBY_AFTER_MS, MOVE_AFTER_MS].filter((afterMs) => afterMs > silenceMs);
    return Math.min(this.proddedMs + PROD_GAP_MS, heardMs + Math.min(...stepsMs));
  }

  /** With no connection. Returns when to look again. */
  private seek(nowMs: number): number {
    const standby = this.readyCall;
    if (standby) {
      this.join(standby, nowMs);
      return nowMs;
    }
    if (nowMs < this.retryAtMs) return this.retryAtMs;
    // A player who is not in the middle of a match can wait for the best proxy.
    if (this.calls.size === 0 || this.status === "reconnecting") this.dialAnother(nowMs);
    if (this.calls.size > 0) return nowMs < this.dialledMs + DIAL_GAP_MS ? this.dialledMs + DIAL_GAP_MS : NEVER;
    if (!this.proxies) return NEVER;

    const status = this.metBusy ? "busy" : this.metFull ? "full" : "unreachable";
    if (status !== this.status) this.rounds = 0;
    const { first, longest } = status === "busy" ? BUSY_RETRY_MS : RETRY_MS;
    const waitMs = status === "full" ? RETRY_MS.full : Math.min(longest, first * 2 ** this.rounds++);
    this.status = status;
    this.metFull = this.metBusy = false;
    this.shunned.clear();
    this.options.onTrouble();
    // The jitter keeps players who were turned away together from all coming back together.
    this.retryAtMs = nowMs + waitMs * (0.5 + this.options.random() / 2);
    return this.retryAtMs;
  }

  private dialAnother(nowMs: number): void {
    if (this.calls.size > 0 && nowMs < this.dialledMs + DIAL_GAP_MS) return;
    const untried = (to: Address): boolean => to !== this.current?.to && !this.calls.has(to) && !this.shunned.has(to);
    // What was said to a newcomer no longer holds once it has an avatar.
    const busy = this.status === "playing" || this.status === "reconnecting" ? [] : this.busy;
    this.metBusy ||= busy.length > 0;
    const to = this.proxies?.find((to) => untried(to) && !busy.includes(to));
    if (to === undefined) return;
    this.dialledMs = nowMs;
    this.calls.set(to, { to, deadlineMs: nowMs + DIAL_TIMEOUT_MS, ready: false });
    this.outputs.push({ kind: "open", to });
  }

  private join(call: Call, nowMs: number): void {
    this.calls.delete(call.to);
    this.callOff();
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
    this.metFull = this.metBusy = false;
    this.shunned.clear();
  }

  private handleClosed(reason: string, nowMs: number): void {
    const { parting } = this.client.connection;
    if (parting === undefined || parting === "full" || parting === "stale") {
      this.metFull ||= parting === "full";
      this.giveUpCurrent(nowMs, true, reason);
      return;
    }
    this.parted = true;
    if (this.current) this.outputs.push({ kind: "close", to: this.current.to, reason });
    this.current = undefined;
    this.callOff();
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
    if (!this.metBusy) this.options.onTrouble();
  }

  private giveUpCall(to: Address): void {
    this.shunned.add(to);
    this.hangUp(to);
  }

  private callOff(): void {
    this.prods = 0;
    for (const to of this.calls.keys()) this.hangUp(to);
    // A standby that failed this time may be the only one left next time.
    if (this.status === "playing") this.shunned.clear();
  }

  private hangUp(to: Address): void {
    this.calls.delete(to);
    this.outputs.push({ kind: "close", to, reason: "not needed" });
  }
}
