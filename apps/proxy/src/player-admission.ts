/** Decides who may connect, the same way whether a player calls the proxy's own port or comes by the world's relay. */
import { setTimeout as sleep } from "node:timers/promises";
import { keyInTicket } from "@nearfield/control";
import { type RtcEndpoint, SdpError } from "@nearfield/rtc";
import { type AddressGuard, BUSY, type Connection, FREE_PASS, type Logger, type Pass } from "@nearfield/runtime";
import { whenOpen } from "./data-channel.ts";
import type { JoinQueue, LoadRefusal } from "./join-queue.ts";
import type { Refusal, Tally, Transport } from "./tally.ts";

/** An offer holds up to 1 MB from the moment it is answered, whether or not its sender ever connects. */
const MAX_HANDSHAKES = 128;
/** A handshake takes 5 to 9 ms of CPU, so a storm of them answered together would halt play for most of a second. */
const HANDSHAKE_GAP_MS = 10;
/** An older offer is not answered, since its sender would give up before the handshake could end. */
const STALE_OFFER_MS = 3500;
/** A few players need not wait out the whole drain. */
const LONGEST_DRAIN_GAP_MS = 100;

export interface TurnedAway {
  readonly status: 400 | 401 | 403 | 503;
  readonly reason: string;
}

/** The world's own bots come by the relay with no address, and no rule about addresses applies to them. */
export type Caller = string | undefined;

/** Its holder must `wait` and then `admit` a connection to it, or `release` it. */
export interface Place {
  /** Calls back at once if there is a vacancy. After a refusal the place is released. */
  wait(settled: (refusal: TurnedAway | undefined) => void): void;
  admit(connection: Connection): void;
  release(): void;
}

type CallKind = "handshake" | "socket";

export interface Admitted {
  readonly address: Caller;
  readonly transport: Transport;
  dismiss(reason: string): void;
}

export interface PlayerAdmissionOptions {
  readonly endpoint: RtcEndpoint;
  readonly guard: AddressGuard;
  readonly queue: JoinQueue;
  readonly maxClients: number;
  readonly tally: Tally;
  readonly log: Logger;
  isGoodTicket(ticket: string): boolean;
  /** The emulated round trip to a player. */
  lastMileMs(): number;
  arrived(session: number, address: Caller, connection: Connection): void;
  left(session: number): void;
}

export class PlayerAdmission {
  /** By session. */
  readonly connected = new Map<number, Admitted>();
  readonly #options: PlayerAdmissionOptions;
  #handshakes = 0;
  /** Resolves when the next offer may be answered. Those that wait count as handshakes, which bounds them. */
  #pace: Promise<void> = Promise.resolve();
  #sessionsEver = 0;
  #shut = false;

  constructor(options: PlayerAdmissionOptions) {
    this.#options = options;
  }

  get handshakes(): number {
    return this.#handshakes;
  }

  /** A full proxy still answers, so that a page can tell a full world from one that is out of reach. */
  async ping(address?: string): Promise<204 | 403 | 503> {
    const { guard, lastMileMs } = this.#options;
    if (address !== undefined && !guard.allows(address)) return 403;
    if (lastMileMs() > 0) await sleep(lastMileMs());
    return this.#shut ? 503 : 204;
  }

  /** `caller` is the address as this machine knows it, if that differs. */
  async answer(
    address: string,
    ticket: string,
    offer: string,
    caller: string = address,
  ): Promise<{ readonly status: 200; readonly sdp: string } | TurnedAway> {
    const { endpoint, tally } = this.#options;
    const arrivedMs = performance.now();
    const pass = this.#passFor(address, ticket, "handshake");
    if ("status" in pass) return pass;
    const refusal = await new Promise<TurnedAway | undefined>((resolve) =>
      this.#wait(address, ticket, "handshake", pass, (refusal) => {
        if (!refusal) this.#handshakes++;
        resolve(refusal);
      }),
    );
    if (refusal) return refusal;
    const settle = (opened: boolean): void => {
      this.#handshakes--;
      if (opened) pass.opened();
      else pass.release();
    };
    const turn = this.#pace;
    const isStale = (): boolean => performance.now() - arrivedMs > STALE_OFFER_MS;
    this.#pace = turn.then(() => (isStale() ? undefined : sleep(HANDSHAKE_GAP_MS)));
    try {
      await turn;
      if (isStale()) {
        settle(false);
        return this.#refuse(address, "handshakes");
      }
      const { sdp, channel } = await endpoint.answer(offer, { caller });
      void whenOpen(channel, (connection) => this.#admit(address, "webrtc", pass, connection)).then((opened) => {
        if (!opened) tally.failedHandshakes++;
        settle(opened);
      });
      return { status: 200, sdp };
    } catch (error) {
      settle(false);
      if (!(error instanceof SdpError)) throw error;
      return { ...this.#refuse(address, "bad_offer"), reason: error.message };
    }
  }

  /** Takes a place for a WebSocket. */
  reserve(address: Caller, ticket: string, transport: Transport): Place | TurnedAway {
    const pass = this.#passFor(address, ticket, "socket");
    if ("status" in pass) return pass;
    let leaveQueue: (() => void) | undefined;
    return {
      wait: (settled) => {
        leaveQueue = this.#wait(address, ticket, "socket", pass, settled);
      },
      admit: (connection) => this.#admit(address, transport, pass, connection),
      release() {
        leaveQueue?.();
        pass.release();
      },
    };
  }

  shut(): void {
    this.#shut = true;
    this.#options.queue.flush();
  }

  /** One at a time, so that the other proxies are not asked for every handshake at once. */
  async dismissAll(withinMs: number): Promise<void> {
    const startMs = performance.now();
    const gapMs = Math.min(LONGEST_DRAIN_GAP_MS, withinMs / this.connected.size);
    for (const [place, admitted] of [...this.connected.values()].entries()) {
      const waitMs = startMs + (place + 1) * gapMs - performance.now();
      if (waitMs > 0) await sleep(waitMs);
      admitted.dismiss("draining");
    }
  }

  #lackOfRoom(kind: CallKind): Refusal | undefined {
    const vacancies = this.#options.maxClients - this.connected.size;
    if (this.#shut) return "draining";
    if (vacancies <= 0) return "full";
    // Handshakes do not keep a socket out: a page falls back to one while its own offer is still waiting.
    return kind === "handshake" && this.#handshakes >= Math.min(MAX_HANDSHAKES, vacancies) ? "handshakes" : undefined;
  }

  /** Returns the function that gives up the wait. */
  #wait(
    address: Caller,
    ticket: string,
    kind: CallKind,
    pass: Pass,
    settled: (refusal: TurnedAway | undefined) => void,
  ): () => void {
    return this.#options.queue.enter(keyInTicket(ticket), performance.now(), (loadRefusal: LoadRefusal | undefined) => {
      const reason = loadRefusal ?? this.#lackOfRoom(kind);
      if (!reason) return settled(undefined);
      pass.release();
      const refusal = this.#refuse(address, reason);
      settled(loadRefusal ? { ...refusal, reason: BUSY.reason } : refusal);
    });
  }

  #passFor(address: Caller, ticket: string, kind: CallKind): Pass | TurnedAway {
    const { guard, isGoodTicket } = this.#options;
    if (address !== undefined && !guard.allows(address)) return this.#refuse(address, "not_allowed");
    const lack = this.#lackOfRoom(kind);
    if (lack) return this.#refuse(address, lack);
    const pass = address === undefined ? FREE_PASS : guard.enter(address, kind, performance.now());
    if (typeof pass === "string") return this.#refuse(address, pass);
    // Last, so that an address's limit on attempts is also a limit on signature checks.
    if (isGoodTicket(ticket)) return pass;
    pass.release();
    return this.#refuse(address, "bad_ticket");
  }

  #refuse(address: Caller, reason: Refusal): TurnedAway {
    this.#options.tally.refusals[reason]++;
    this.#options.log.debug({ address, reason }, "turned away");
    if (reason === "bad_offer") return { status: 400, reason };
    if (reason === "bad_ticket") return { status: 401, reason };
    return { status: reason === "not_allowed" ? 403 : 503, reason };
  }

  #admit(address: Caller, transport: Transport, pass: Pass, inner: Connection): void {
    const { tally, arrived, left } = this.#options;
    if (this.#shut) {
      pass.release();
      inner.close("draining");
      return;
    }
    const session = this.#sessionsEver++;
    const forget = (): void => {
      pass.release();
      if (this.connected.delete(session)) left(session);
    };
    const outer: Connection = {
      send(bytes) {
        tally.datagrams.out++;
        tally.bytes.out += bytes.length;
        inner.send(bytes);
      },
      close(reason) {
        forget();
        inner.close(reason);
      },
    };
    inner.onMessage = (bytes) => {
      tally.datagrams.in++;
      tally.bytes.in += bytes.length;
      outer.onMessage?.(bytes);
    };
    inner.onClose = (reason) => {
      forget();
      outer.onClose?.(reason);
    };
    const dismiss = (reason: string): void => {
      outer.onClose?.(reason);
      outer.close(reason);
    };
    this.connected.set(session, { address, transport, dismiss });
    tally.admissions[transport]++;
    arrived(session, address, outer);
  }
}
