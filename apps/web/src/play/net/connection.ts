import { TicketCache } from "@nearfield/client/ticket-cache";
import { type ClientCore, type ClientEvent, Roamer, type RoamStatus } from "@nearfield/client-core";
import { busyAmong, type TicketedProxy, type TicketsRefused } from "@nearfield/control/ticket-request";
import type { ListedProxy, WorldListing } from "@nearfield/control/world-listing";
import { type Address, indexOf } from "@nearfield/protocol";
import { dial, FALLBACK_AFTER_MS } from "./dial.ts";
import type { NoRoom } from "./signalling.ts";
import { Survey } from "./survey.ts";
import { OPENERS, type Transport, type TransportName } from "./transports.ts";

export type Status = RoamStatus;
/** "outdated": the world has begun another run, which this core cannot follow. */
export type Turndown = TicketsRefused["reason"] | "guesses" | "outdated";

export interface ConnectionOptions {
  readonly directory: WorldListing;
  readonly pinned: number | undefined;
  readonly code: string;
  status(status: Status): void;
  event(event: ClientEvent): void;
  turnedDown(reason: Turndown): void;
}

interface Call {
  readonly proxy: TicketedProxy;
  readonly hangUp: () => void;
  transport?: Transport;
}

/** Carries a client core's datagrams and keeps its timers, on whichever proxy its roamer asks for. */
export class Connection {
  readonly #core: ClientCore;
  readonly #options: ConnectionOptions;
  readonly #roamer: Roamer;
  readonly #wallet: TicketCache;
  readonly #survey: Survey;
  /** By proxy id: the one in use, and a standby. */
  readonly #calls = new Map<number, Call>();
  /** Those for which the wallet has tickets. */
  #listed: readonly TicketedProxy[] | undefined;
  #status: Status = "connecting";
  #stopped = false;
  #wakeTimer: number | undefined;
  #wakeAtMs = Number.POSITIVE_INFINITY;

  constructor(core: ClientCore, options: ConnectionOptions) {
    const { directory, code, turnedDown } = options;
    this.#core = core;
    this.#options = options;
    this.#roamer = new Roamer(core, core, {
      random: Math.random,
      credentials: (id) => this.#wallet.spend((this.#calls.get(id) as Call).proxy),
      onTrouble: () => this.#wallet.hurry(),
    });
    this.#wallet = new TicketCache({
      ...{ worldUrl: location.origin, secret: core.request.key, code, world: directory.id },
      onRenewed: (proxies) => {
        this.#listed = proxies;
        // No proxy is called before this, so one who gets no ticket shows its address to the world alone.
        void this.#survey.measure(this.#usable(proxies)).then(() => this.#prefer());
      },
      onFailure: ({ cause }) => {
        if (this.#listed) return;
        if (cause === 429 && code !== "") return turnedDown("guesses");
        this.#roamer.prefer([]);
        this.pump();
      },
      onEnd: turnedDown,
    });
    this.#survey = new Survey(directory.distances, core.request.key);
    void this.#survey.prepare(this.#usable(directory.proxies));
  }

  get proxy(): ListedProxy | undefined {
    return this.#current?.proxy;
  }

  get transport(): TransportName | undefined {
    return this.#current?.transport?.name;
  }

  get #current(): Call | undefined {
    return this.#calls.get(this.#roamer.proxy ?? -1);
  }

  /** Sends what the core has to send, and passes on its events. */
  pump(): void {
    if (this.#stopped) return;
    for (const output of this.#roamer.poll(performance.now())) {
      if (output.kind === "send") this.#calls.get(indexOf(output.to))?.transport?.send(output.bytes);
      else if (output.kind === "open") this.#open(output.to);
      else if (output.kind === "close") this.#close(indexOf(output.to), output.reason);
    }
    this.#scheduleWake();
    if (this.#status !== this.#roamer.status) {
      this.#status = this.#roamer.status;
      this.#options.status(this.#status);
    }
    for (const event of this.#core.takeEvents()) this.#options.event(event);
  }

  stop(): void {
    this.#stopped = true;
    this.#wallet.close();
    for (const call of this.#calls.values()) call.hangUp();
    clearTimeout(this.#wakeTimer);
  }

  #scheduleWake(): void {
    const { wakeAtMs } = this.#roamer;
    if (wakeAtMs >= this.#wakeAtMs) return;
    clearTimeout(this.#wakeTimer);
    this.#wakeAtMs = wakeAtMs;
    const wake = (): void => {
      this.#wakeAtMs = Number.POSITIVE_INFINITY;
      this.pump();
    };
    this.#wakeTimer = window.setTimeout(wake, Math.ceil(wakeAtMs - performance.now()));
  }

  #usable<Proxy extends ListedProxy>(proxies: readonly Proxy[]): readonly Proxy[] {
    const pinned = proxies.find(({ id }) => id === this.#options.pinned);
    return pinned ? [pinned] : proxies;
  }

  #prefer(): void {
    const ranked = this.#listed && this.#survey.rank(this.#usable(this.#listed));
    if (!ranked) return;
    this.#roamer.prefer(ranked, busyAmong(this.#listed ?? []));
    this.pump();
  }

  #open(to: Address): void {
    const roamer = this.#roamer;
    const proxy = this.#wallet.proxy(indexOf(to));
    const tell = (news: (nowMs: number) => void): void => {
      news(performance.now());
      // A hidden tab's timers are throttled, but its messages are not.
      this.pump();
    };
    const ended = (noRoom?: NoRoom): void => {
      if (noRoom === "busy") roamer.handleBusy();
      tell((nowMs) => roamer.disconnect(to, nowMs, noRoom === "full"));
    };
    if (!proxy) {
      queueMicrotask(() => ended());
      return;
    }
    // A WebSocket opens in fewer round trips, which counts when a player is waiting in the middle of a match.
    const fallbackAfterMs = roamer.status === "playing" || roamer.status === "reconnecting" ? 0 : FALLBACK_AFTER_MS;
    const listener = {
      opened: (transport: Transport): void => {
        call.transport = transport;
        tell((nowMs) => roamer.connect(to, nowMs));
      },
      received: (bytes: Uint8Array): void => tell((nowMs) => roamer.receive(to, bytes, nowMs)),
      ended: (noRoom?: NoRoom): void => {
        if (!noRoom && !call.transport) this.#survey.recheck(proxy);
        ended(noRoom);
      },
    };
    const door = { url: this.#survey.urlOf(proxy), ticket: proxy.ticket };
    const call: Call = { proxy, hangUp: dial(door, OPENERS, listener, fallbackAfterMs) };
    this.#calls.set(proxy.id, call);
  }

  #close(id: number, reason: string): void {
    console.info(`The link to proxy ${id} was closed: ${reason}`);
    this.#calls.get(id)?.hangUp();
    this.#calls.delete(id);
  }
}
