import { setTimeout as sleep } from "node:timers/promises";
import { type Address, type Changes, type Core, GROUP, type Role, roleOf } from "@nearfield/protocol";
import { nameOf } from "./address-name.ts";
import type { Connection } from "./connection.ts";
import type { Logger } from "./log.ts";
import { WorkMeter } from "./work-meter.ts";

const FIRST_RETRY_MS = 100;
const LONGEST_RETRY_MS = 2000;
/** A backlog of input may put the next poll off by this many times as long as the last one took. */
const READING_PER_POLL = 4;
const LONGEST_READING_MS = 200;

/** One attempt to connect, which must settle. `undefined` where it is for the other side to call. */
export type Dial = (to: Address) => Promise<Connection> | undefined;

/** Runs a core on the real clock: feeds it from its connections, polls it when due, and does what it asks. */
export class Pump {
  /** For a core that keeps a journal. */
  onStore: ((changes: Changes) => void) | undefined;
  /** Called before the core hears of it. */
  onLost: ((reason: string) => void) | undefined;
  /** All the time spent in the core and in sending what it says. */
  busyMs = 0;
  readonly work: WorkMeter;
  readonly #core: Core;
  readonly #log: Logger;
  readonly #dial: Dial | undefined;
  readonly #connections = new Map<Address, Connection>();
  readonly #wanted = new Set<Address>();
  readonly #dialling = new Set<Address>();
  /** Ends the wait between two attempts. */
  readonly #backoffs = new Map<Address, AbortController>();
  #immediate: NodeJS.Immediate | undefined;
  #timer: NodeJS.Timeout | undefined;
  #timerAtMs = Number.POSITIVE_INFINITY;
  /** A message has come in this turn of the event loop. */
  #heard = false;
  /** Until then, input that keeps coming goes before the next poll. */
  #readUntilMs = 0;
  #polling = false;
  #stopped = false;

  constructor(core: Core, log: Logger, dial?: Dial, work = new WorkMeter()) {
    this.work = work;
    this.#core = core;
    this.#log = log;
    this.#dial = dial;
    this.#pollSoon();
  }

  /** How many peers of a role are connected. */
  count(role: Role): number {
    return [...this.#connections.keys()].filter((peer) => roleOf(peer) === role && peer !== GROUP).length;
  }

  /** A peer that is already connected has restarted: the core sees it leave and come back. */
  attach(peer: Address, connection: Connection): void {
    if (this.#stopped) {
      connection.close("stopping");
      return;
    }
    const old = this.#connections.get(peer);
    if (old) this.#drop(peer, old, "replaced");
    this.#connections.set(peer, connection);
    connection.onMessage = (bytes) => this.#receive(peer, connection, bytes);
    connection.onClose = (reason) => this.#lose(peer, connection, reason);
    this.#log.debug({ peer: nameOf(peer) }, "connected");
    this.#core.connect(peer, performance.now());
    this.#pollSoon();
  }

  /** For a call on the core that no connection makes, such as a player's input. */
  act(action: (nowMs: number) => void): void {
    action(performance.now());
    this.#poll();
  }

  /** There is reason to think that the peer can be reached now. */
  redial(peer: Address): void {
    this.#backoffs.get(peer)?.abort();
    void this.#connect(peer);
  }

  stop(): void {
    this.#stopped = true;
    clearImmediate(this.#immediate);
    clearTimeout(this.#timer);
    this.#wanted.clear();
    for (const peer of this.#connections.keys()) this.#close(peer, "stopping");
  }

  #receive(peer: Address, connection: Connection, bytes: Uint8Array): void {
    if (this.#connections.get(peer) !== connection) return;
    const nowMs = performance.now();
    try {
      this.#core.receive(peer, bytes, nowMs);
      const spentMs = performance.now() - nowMs;
      this.busyMs += spentMs;
      this.work.heard(peer, bytes.length, spentMs);
    } catch (error) {
      // A bug in the core, but no sender may end the process by finding one.
      this.#log.error({ err: error, peer: nameOf(peer) }, "a message made the core throw");
      this.#drop(peer, connection, "bad message");
    }
    this.#heard = true;
    this.#pollSoon();
  }

  #drop(peer: Address, connection: Connection, reason: string): void {
    this.#lose(peer, connection, reason);
    connection.close(reason);
  }

  #lose(peer: Address, connection: Connection, reason: string): void {
    if (this.#connections.get(peer) !== connection) return;
    // What the core has queued, a `close` above all, is meant for this connection and not for the next.
    this.#poll();
    if (this.#connections.get(peer) !== connection) return;
    this.#connections.delete(peer);
    this.#log.debug({ peer: nameOf(peer), reason }, "disconnected");
    this.onLost?.(reason);
    this.#core.disconnect(peer, performance.now());
    this.#pollSoon();
    if (this.#wanted.has(peer)) setTimeout(() => void this.#connect(peer), FIRST_RETRY_MS);
  }

  #close(peer: Address, reason: string): void {
    const connection = this.#connections.get(peer);
    this.#wanted.delete(peer);
    this.#connections.delete(peer);
    this.#log.debug({ peer: nameOf(peer), reason }, "closed");
    connection?.close(reason);
  }

  /** At most one attempt per peer is under way, so that a late one cannot displace a newer connection. */
  async #connect(peer: Address): Promise<void> {
    if (this.#dialling.has(peer)) return;
    this.#dialling.add(peer);
    let retryMs = FIRST_RETRY_MS;
    while (this.#wanted.has(peer) && !this.#connections.has(peer)) {
      const backoff = new AbortController();
      this.#backoffs.set(peer, backoff);
      const attempt = this.#dial?.(peer);
      if (!attempt) break;
      const connection = await attempt.catch((error: Error) => {
        this.#log.info({ peer: nameOf(peer), reason: error.message }, "could not connect");
      });
      if (connection) {
        this.#poll();
        if (this.#wanted.has(peer)) this.attach(peer, connection);
        else connection.close("no longer needed");
      } else {
        await sleep(retryMs, undefined, { signal: backoff.signal }).catch(() => {});
        retryMs = backoff.signal.aborted ? FIRST_RETRY_MS : Math.min(2 * retryMs, LONGEST_RETRY_MS);
      }
    }
    this.#backoffs.delete(peer);
    this.#dialling.delete(peer);
  }

  /**
   * One poll serves every message read in this turn of the event loop, and adds no timer's delay. A turn reads only 32
   * datagrams from a socket, so a backlog goes first: fewer polls only make fuller packets. With a poll in every turn, a
   * process that is out of CPU would fall seconds behind its input, and all its players would time out.
   */
  #pollSoon(): void {
    this.#immediate ??= setImmediate(() => {
      const reading = this.#heard && performance.now() < this.#readUntilMs;
      this.#immediate = undefined;
      this.#heard = false;
      if (reading) this.#pollSoon();
      else this.#poll();
    });
  }

  #poll(): void {
    if (this.#stopped || this.#polling) return;
    this.#polling = true;
    const nowMs = performance.now();
    const outputs = this.#core.poll(nowMs);
    this.work.polled(performance.now() - nowMs);
    for (const output of outputs) {
      if (output.kind === "send") {
        const connection = this.#connections.get(output.to);
        if (connection) this.work.send(output.to, connection, output.bytes);
      } else if (output.kind === "close") {
        this.#close(output.to, output.reason);
      } else if (output.kind === "store") {
        this.onStore?.(output.changes);
      } else {
        this.#wanted.add(output.to);
        void this.#connect(output.to);
      }
    }
    this.#polling = false;
    const spentMs = performance.now() - nowMs;
    this.busyMs += spentMs;
    this.#readUntilMs = nowMs + spentMs + Math.min(READING_PER_POLL * spentMs, LONGEST_READING_MS);
    this.#wakeAt(this.#core.wakeAtMs);
  }

  #wakeAt(atMs: number): void {
    if (atMs === this.#timerAtMs || this.#stopped) return;
    clearTimeout(this.#timer);
    this.#timerAtMs = atMs;
    if (atMs === Number.POSITIVE_INFINITY) return;
    const wake = (): void => {
      this.#timerAtMs = Number.POSITIVE_INFINITY;
      if (!this.#immediate) this.#poll();
    };
    this.#timer = setTimeout(wake, Math.max(1, Math.ceil(atMs - performance.now())));
  }
}
