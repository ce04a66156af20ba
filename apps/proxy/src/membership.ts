import { setTimeout as sleep } from "node:timers/promises";
import type { Room } from "@colyseus/sdk";
import {
  decodeSignal,
  type Enrolment,
  encodeSignal,
  OtherRules,
  type ProxyCard,
  REPLICA_SILENCE_MS,
  roomsOf,
  rulebookOf,
  SIGNAL,
  ticketCheck,
} from "@nearfield/control";
import { createGame } from "@nearfield/games";
import { type Address, addressOf, GROUP, indexOf, MATCH, roleOf } from "@nearfield/protocol";
import { createProxy, type Proxying, type ReplicaOptions } from "@nearfield/replica";
import type { RtcPool } from "@nearfield/rtc";
import type { Game } from "@nearfield/rules";
import {
  type AddressGuard,
  type Connection,
  impair,
  type Logger,
  nameOf,
  Pump,
  roundTripMsOf,
  watchBusy,
} from "@nearfield/runtime";
import { createRandom, hashInts } from "@nearfield/world";
import { reportCensus } from "./census.ts";
import { JoinQueue } from "./join-queue.ts";
import { type Locate, locatorFor, worldCanApply } from "./locate.ts";
import type { Multicast } from "./multicast.ts";
import { PeerDialler } from "./peer-dialler.ts";
import { PlayerAdmission } from "./player-admission.ts";
import { Relay } from "./relay.ts";
import { RoomDialler, SeatRefused } from "./room-dialler.ts";
import { type Routes, routeTo } from "./routes.ts";
import type { Tally } from "./tally.ts";
import type { WorldWatch } from "./world-watch.ts";

/**
 * The match room answers the core's clock pings. TCP alone would take many minutes to give up on a vanished machine.
 */
const SILENCE_MS = 15_000;
/**
 * A replica that hears neither the match room nor a peer has been dropped by now, and must let its players go. While a
 * peer answers, it is the world that has stalled.
 */
const OUTCAST_MS = REPLICA_SILENCE_MS + 2000;

export interface MembershipOptions {
  readonly watch: WorldWatch;
  readonly token: string;
  readonly instance: ProxyCard["instance"];
  readonly listedAs: Pick<ProxyCard, "url" | "port">;
  readonly endpoint: RtcPool;
  readonly multicast: Multicast | undefined;
  readonly guard: AddressGuard;
  readonly maxClients: number;
  readonly routes: (() => Routes) | undefined;
  readonly tally: Tally;
  readonly log: Logger;
  /** Hears what a replica decides. */
  readonly onServerEvent?: ReplicaOptions["onEvent"];
  onListed(): void;
}

/** A proxy's part in one run of the world: a core, and everything that is connected to it. */
export class Membership {
  readonly game: Game;
  readonly core: Proxying;
  readonly pump: Pump;
  readonly admission: PlayerAdmission;
  readonly queue: JoinQueue;
  readonly #enrolment: Enrolment;
  readonly #options: MembershipOptions;
  readonly #rooms: RoomDialler;
  readonly #peers: PeerDialler;
  readonly #locate: Locate;
  readonly #end = Promise.withResolvers<void>();
  #match: { readonly room: Room; readonly relay: Relay } | undefined;
  #connections = 0;
  #draining = false;
  #waitsForToken = false;
  #stopped = false;

  constructor(enrolment: Enrolment, options: MembershipOptions) {
    const { endpoint, maxClients, log } = options;
    this.#enrolment = enrolment;
    this.#options = options;
    this.game = createGame(enrolment.spec);
    this.core = createProxy(this.game, enrolment.id, { maxClients, onEvent: options.onServerEvent });
    this.pump = new Pump(this.core, log, (to) => this.#dial(to));
    this.#rooms = new RoomDialler((room) => options.watch.urlOf(room), options.token, {
      ...options.listedAs,
      world: enrolment.world,
      instance: options.instance,
      rules: rulebookOf(this.game),
    });
    this.#locate = locatorFor(options.watch.worldUrl);
    this.#peers = new PeerDialler({
      id: this.#enrolment.id,
      endpoint,
      locate: this.#locate,
      log,
      signal: (signal) => {
        if (!this.#match?.room.connection.isOpen) throw new Error("not in the match room");
        this.#match.room.sendBytes(SIGNAL, encodeSignal(signal));
      },
      accept: (peer, connection) => this.#attach(addressOf("proxy", peer), connection),
    });
    this.queue = new JoinQueue((key) => this.#match?.relay.tell({ kind: "lookup", key }), log);
    this.admission = new PlayerAdmission({
      ...options,
      queue: this.queue,
      isGoodTicket: ticketCheck(enrolment.ticketKey, enrolment.id),
      lastMileMs: () => this.#roundTripMs(addressOf("client", 0)),
      arrived: (session, address, connection) => {
        this.#match?.relay.announce(session, address);
        this.#attach(addressOf("client", session), connection);
      },
      left: (session) => this.#match?.relay.tell({ kind: "left", session }),
    });
    options.watch.onChange = (moved) => this.#follow(moved);
    this.#follow([]);
    const stopWatching = watchBusy((busy) => {
      const { connected, handshakes } = this.admission;
      this.queue.sample(Math.max(busy, endpoint.extraBusyShare), connected.size, handshakes, performance.now());
    });
    void this.ended.then(stopWatching);
    reportCensus(this, maxClients, (notice) => this.#match?.relay.tell(notice));
  }

  /** Resolves when the world begins a new run, when another proxy has taken its place, or on `stop`. */
  get ended(): Promise<void> {
    return this.#end.promise;
  }

  /** A dismissed player's avatar waits at the servers, and the player returns to it through another proxy. */
  async drain(withinMs: number): Promise<void> {
    this.#draining = true;
    this.admission.shut();
    this.#match?.relay.tell({ kind: "drain" });
    await this.admission.dismissAll(withinMs);
  }

  stop(): void {
    this.#stopped = true;
    this.admission.shut();
    this.pump.stop();
    this.#end.resolve();
  }

  #dial(to: Address): Promise<Connection> | undefined {
    if (roleOf(to) !== "proxy") return this.#join(to);
    if (indexOf(to) <= this.#enrolment.id) return undefined;
    return this.#peers.offer(indexOf(to)).then((connection) => this.#emulate(to, connection));
  }

  async #join(to: Address): Promise<Connection> {
    // Joining costs a round trip too. It also lets the last connection to this room drain before the next begins.
    await sleep(this.#roundTripMs(to));
    return this.#emulate(to, to === MATCH ? await this.#joinMatch() : (await this.#rooms.join(to)).connection);
  }

  async #joinMatch(): Promise<Connection> {
    const { tally, log, multicast, guard, onListed } = this.#options;
    const joined = await this.#rooms.join(MATCH).catch((error: Error) => {
      if (error instanceof SeatRefused) this.#heed(error);
      throw error;
    });
    const { room } = joined;
    const relay = new Relay(joined, this.admission, this.#locate, log, {
      onLoad: (load) => this.queue.hearLoad(load),
      onPlayer: (key, inMatch) => this.queue.hearOf(key, inMatch),
      onUrl: (reason) => {
        if (reason === undefined) log.info("the world now lists publicUrl");
        else log.warn({ reason }, "listed without publicUrl");
      },
      onRoll: (roll) => this.#peers.hearRoll(roll),
      onGroupSecret: (pass) => multicast && this.pump.attach(GROUP, multicast.connect(this.#enrolment.id, pass)),
    });
    this.#match = { room, relay };
    room.onMessage(SIGNAL, (bytes: Uint8Array) => {
      const signal = decodeSignal(bytes);
      if (signal) this.#peers.hear(signal);
    });
    let lost = false;
    const lose = (_code: number, reason?: string): void => {
      for (const timer of silences) clearTimeout(timer);
      relay.end();
      if (this.#match?.relay === relay) this.queue.hearLoad(undefined);
      if (!lost && !this.#stopped) log.warn({ reason: reason || undefined }, "lost the world; trying again");
      lost = true;
    };
    const silences = [setTimeout(() => this.#rooms.cut(MATCH), SILENCE_MS).unref()];
    if (this.game.settings.topology === "replicated") {
      const hasCompany = (): boolean => this.core.census.peers.some(({ live }) => live);
      silences.push(setInterval(() => hasCompany() || this.#rooms.cut(MATCH), OUTCAST_MS).unref());
    }
    joined.socket.addEventListener("message", () => {
      if (!lost) for (const timer of silences) timer.refresh();
    });
    room.onLeave(lose);
    const { allow } = guard.limits;
    if (worldCanApply(allow, this.#options.listedAs)) relay.tell({ kind: "allow", ranges: allow });
    if (this.#draining) relay.tell({ kind: "drain" });
    for (const [session, { address }] of this.admission.connected) relay.announce(session, address);
    tally.matchRoomJoins++;
    log.info({ id: this.#enrolment.id, listedAs: this.#enrolment.name }, "joined the world");
    onListed();
    return joined.connection;
  }

  /** One that waits for its token keeps dialling. If it has lost its place, its players must go to the other proxy. */
  #heed({ reason, message }: SeatRefused): void {
    const { watch, log } = this.#options;
    if (reason === "other-rules") watch.giveUp(new OtherRules(`${watch.worldUrl} refuses this proxy. ${message}`));
    else if (this.#match) this.#end.resolve();
    else if (!this.#waitsForToken) log.error({ reason: message }, "refused by the world; waiting");
    this.#waitsForToken = true;
  }

  #follow(moved: readonly string[]): void {
    if (this.#options.watch.world !== this.#enrolment.world) {
      this.#end.resolve();
      return;
    }
    for (const room of roomsOf(this.game.settings).filter((room) => moved.includes(nameOf(room)))) {
      this.#rooms.cut(room);
      this.pump.redial(room);
    }
  }

  #attach(far: Address, connection: Connection): void {
    this.pump.attach(far, this.#emulate(far, connection));
  }

  #roundTripMs(far: Address): number {
    return roundTripMsOf(routeTo(far, this.#options.routes?.()));
  }

  #emulate(far: Address, connection: Connection): Connection {
    const { routes } = this.#options;
    if (!routes) return connection;
    return impair(connection, {
      route: () => routeTo(far, routes()),
      reliable: roleOf(far) === "server" || far === MATCH,
      random: createRandom(hashInts(this.game.settings.seed, this.#enrolment.id, this.#connections++)),
    });
  }
}
