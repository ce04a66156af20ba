import type { ClientCore, ClientEvent } from "@nearfield/client-core";
import { addressOf } from "@nearfield/protocol";
import { dial } from "./dial.ts";
import { type Directory, fetchDirectory, isSameWorld, type ProxyEntry } from "./directory.ts";
import { type Choice, nearestOf } from "./reach.ts";
import { OPENERS, type Transport, type TransportName } from "./transports.ts";

/** In the last three the connection keeps trying by itself. */
export type Status = "connecting" | "playing" | "reconnecting" | "unreachable" | "full";

export interface ConnectionListener {
  status(status: Status): void;
  event(event: ClientEvent): void;
  /** The world was started again, or runs other settings, which this core cannot follow. */
  outdated(): void;
}

const RETRY_MS = { first: 200, longest: 2000, full: 3000 };
/** A transport that opened but brought no welcome by then is given up. */
const WELCOME_TIMEOUT_MS = 8000;
/** TCP may deliver a WebSocket's join this long after the move to WebRTC, and that join then unseats the page. */
const LATE_JOIN_MS = 4000;

/** Carries a client core's datagrams and keeps its timers, on whichever proxy can be reached. */
export class Connection {
  readonly #core: ClientCore;
  readonly #listener: ConnectionListener;
  readonly #pinned: number | undefined;
  /** Proxies that failed since the last welcome. They wait until the others have had their turn. */
  readonly #shunned = new Set<number>();
  readonly #stopped = new AbortController();
  #directory: Directory;
  #link: { readonly proxy: ProxyEntry; readonly transport: Transport } | undefined;
  #hangUp: (() => void) | undefined;
  #failures = 0;
  #attempt = 0;
  #movedAtMs = Number.NEGATIVE_INFINITY;
  #wakeTimer: number | undefined;
  #wakeAtMs = Number.POSITIVE_INFINITY;
  #retryTimer: number | undefined;

  constructor(core: ClientCore, directory: Directory, pinned: number | undefined, listener: ConnectionListener) {
    this.#core = core;
    this.#directory = directory;
    this.#pinned = pinned;
    this.#listener = listener;
    const retryNow = (): void => void (this.#link || this.#seek());
    addEventListener("online", retryNow, { signal: this.#stopped.signal });
    void this.#seek();
  }

  get proxy(): ProxyEntry | undefined {
    return this.#link?.proxy;
  }

  get transport(): TransportName | undefined {
    return this.#link?.transport.name;
  }

  /** Sends what the core has to send, and passes on its events. */
  pump(): void {
    if (this.#stopped.signal.aborted) return;
    let closed = false;
    for (const output of this.#core.poll(performance.now())) {
      if (output.kind === "send") this.#link?.transport.send(output.bytes);
      if (output.kind !== "close") continue;
      console.info(`The link to the proxy was closed: ${output.reason}`);
      closed = true;
    }
    this.#scheduleWake();
    for (const event of this.#core.takeEvents()) {
      if (this.#unseatedItself(event)) continue;
      if (event.type === "joined") this.#welcomed();
      else if (event.type === "refused" && event.reason === "full") this.#retry("full");
      this.#listener.event(event);
    }
    // The core closes a link that has gone silent.
    if (closed && this.#link) this.#retry("reconnecting");
  }

  stop(): void {
    this.#stopped.abort();
    this.#disconnect();
    clearTimeout(this.#wakeTimer);
  }

  #unseatedItself(event: ClientEvent): boolean {
    const replaced = event.type === "refused" && event.reason === "replaced";
    return replaced && performance.now() - this.#movedAtMs < LATE_JOIN_MS;
  }

  #scheduleWake(): void {
    const { wakeAtMs } = this.#core;
    if (wakeAtMs >= this.#wakeAtMs) return;
    clearTimeout(this.#wakeTimer);
    this.#wakeAtMs = wakeAtMs;
    const wake = (): void => {
      this.#wakeAtMs = Number.POSITIVE_INFINITY;
      this.pump();
    };
    this.#wakeTimer = window.setTimeout(wake, Math.ceil(wakeAtMs - performance.now()));
  }

  #welcomed(): void {
    clearTimeout(this.#retryTimer);
    this.#failures = 0;
    this.#shunned.clear();
    this.#listener.status("playing");
  }

  #disconnect(): void {
    this.#attempt++;
    clearTimeout(this.#retryTimer);
    this.#hangUp?.();
    if (this.#link) this.#core.disconnect(addressOf("proxy", this.#link.proxy.id));
    this.#link = undefined;
  }

  #retry(status: Status, failed = this.#link?.proxy): void {
    if (this.#stopped.signal.aborted) return;
    // One dropped link says little about its proxy; failing to get back does.
    if (failed && (this.#failures > 0 || status !== "reconnecting")) this.#shunned.add(failed.id);
    this.#disconnect();
    const waitMs = status === "full" ? RETRY_MS.full : Math.min(RETRY_MS.longest, RETRY_MS.first * 2 ** this.#failures);
    this.#failures++;
    this.#listener.status(status);
    // The jitter keeps a failed proxy's players from all arriving at the next one together.
    this.#retryTimer = window.setTimeout(() => this.#seek(), waitMs * (0.5 + Math.random() / 2));
  }

  async #seek(): Promise<void> {
    this.#disconnect();
    const attempt = this.#attempt;
    // Proxies can carry on while the page's own server is away, so the old list still counts.
    const directory = this.#failures > 0 ? await fetchDirectory().catch(() => this.#directory) : this.#directory;
    const choice = await this.#choose(directory.proxies);
    if (attempt !== this.#attempt) return;
    if (!isSameWorld(directory, this.#directory)) return this.#listener.outdated();
    this.#directory = directory;
    if (!choice) return this.#retry("unreachable");

    const { proxy, url } = choice;
    const address = addressOf("proxy", proxy.id);
    this.#hangUp = dial(url, OPENERS, {
      opened: (transport) => {
        if (this.#link) this.#movedAtMs = performance.now();
        this.#link = { proxy, transport };
        clearTimeout(this.#retryTimer);
        this.#retryTimer = window.setTimeout(() => this.#retry("unreachable"), WELCOME_TIMEOUT_MS);
        this.#core.connect(address, performance.now());
        this.pump();
      },
      received: (bytes) => {
        this.#core.receive(address, bytes, performance.now());
        // A hidden tab's timers are throttled, but its messages are not.
        this.pump();
      },
      ended: (full) => this.#retry(full ? "full" : this.#link ? "reconnecting" : "unreachable", proxy),
    });
  }

  async #choose(proxies: readonly ProxyEntry[]): Promise<Choice | undefined> {
    const pinned = proxies.find(({ id }) => id === this.#pinned);
    if (pinned) return nearestOf([pinned]);
    const nearest = await nearestOf(proxies.filter(({ id }) => !this.#shunned.has(id)));
    if (nearest || this.#shunned.size === 0) return nearest;
    this.#shunned.clear();
    return nearestOf(proxies);
  }
}
