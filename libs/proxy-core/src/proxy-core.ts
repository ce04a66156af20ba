import {
  type Address,
  type ClockFollower,
  type Core,
  decodeAll,
  fromMatch,
  fromServer,
  indexOf,
  MATCH,
  type Output,
  roleOf,
  WireError,
} from "@nearfield/protocol";
import { checkpointAt, type Game, HISTORY_MS, SETTLE_CAP_MS, waitMsFor } from "@nearfield/rules";
import { Clients } from "./clients.ts";
import { Edge } from "./edge.ts";
import type { HeldAvatar } from "./held-avatar.ts";
import type { PeerCensus } from "./peers.ts";
import type { Subscription } from "./subscriptions.ts";
import { handleMatchMessage, handlePeerMessage, handleServerMessage } from "./upstream.ts";

const SWEEP_MS = 400;

export interface ProxyOptions {
  readonly maxClients?: number | undefined;
}

export interface ProxyCensus {
  readonly fastRecords: number;
  readonly slowRecords: number;
  /** The mean over its clients. */
  readonly clientRoundTripMs: number;
  readonly matchRoundTripMs: number;
  readonly peers: readonly PeerCensus[];
}

/** A communication proxy (Aggarwal et al. §2): it holds only the regions that its own clients need. */
export class ProxyCore implements Core {
  wakeAtMs = Number.NEGATIVE_INFINITY;
  /** Open so that the lab can alter its parts, as a dishonest operator would. */
  readonly context: Edge;
  private readonly clients: Clients;
  private match: "closed" | "opening" | "open" = "closed";
  private tick = Number.NEGATIVE_INFINITY;
  private sweepAtMs = Number.NEGATIVE_INFINITY;

  constructor(game: Game, index: number, options: ProxyOptions = {}) {
    this.context = new Edge(game, index, () => {
      for (const { local } of this.clients.byAvatar.values()) local?.repeatThroughServer();
    });
    this.clients = new Clients(this.context, options.maxClients ?? game.settings.maxPlayers * 2);
  }

  /** It has the match clock, and so can take players. */
  get ready(): boolean {
    return this.match === "open" && this.context.clock.synced;
  }

  get clock(): ClockFollower {
    return this.context.clock;
  }

  get regions(): ReadonlyMap<number, Subscription> {
    return this.context.subscriptions.regions;
  }

  get avatars(): ReadonlyMap<number, HeldAvatar> {
    return this.context.holdings.avatars;
  }

  get census(): ProxyCensus {
    const { fastRecords, slowRecords, clock, peers } = this.context;
    const roundTripsMs = [...this.clients.sessions.values()].map(({ link }) => link.roundTripMs).filter((ms) => ms > 0);
    const clientRoundTripMs = roundTripsMs.reduce((sum, ms) => sum + ms / roundTripsMs.length, 0);
    return { fastRecords, slowRecords, clientRoundTripMs, matchRoundTripMs: clock.roundTripMs, peers: peers.census };
  }

  connect(peer: Address, nowMs: number): void {
    const { context } = this;
    context.nowMs = nowMs;
    const role = roleOf(peer);
    if (role === "client") this.clients.connect(peer);
    else if (role === "proxy") context.peers.handleConnect(indexOf(peer), nowMs);
    else if (role === "match") this.match = "open";
    else this.meetServer(indexOf(peer));
  }

  disconnect(peer: Address, nowMs: number): void {
    const { context } = this;
    context.nowMs = nowMs;
    const role = roleOf(peer);
    if (role === "client") this.clients.disconnect(peer);
    else if (role === "proxy") context.peers.handleDisconnect(indexOf(peer));
    else if (role === "server") this.forgetServer(indexOf(peer));
    else {
      this.match = "opening";
      context.outbox.forget(MATCH);
      this.clients.setMatchConnected(false);
    }
  }

  receive(from: Address, bytes: Uint8Array, nowMs: number): void {
    this.context.nowMs = nowMs;
    try {
      this.dispatch(from, bytes);
    } catch (error) {
      if (!(error instanceof WireError)) throw error;
      this.close(from, error.message);
    }
  }

  poll(nowMs: number): Output[] {
    const { context, clients } = this;
    const { outbox, clock, game } = context;
    context.nowMs = nowMs;
    if (this.match === "closed") {
      this.match = "opening";
      outbox.open(MATCH);
    }
    if (this.match === "open") clock.ping(outbox, nowMs);
    const { tick } = context;
    if (tick !== this.tick) {
      if (checkpointAt(game, tick) > this.tick) context.uplinks.passCheckpoint();
      this.tick = tick;
      context.holdings.advance(tick, nowMs);
      clients.advance(tick);
      context.hits.advance(tick);
      context.contests.advance(tick);
      context.verdicts.expire();
      if (nowMs >= this.sweepAtMs) this.sweep(nowMs);
      outbox.hurry();
    }
    const nextTickMs = nowMs + waitMsFor(game, tick + 1, clock.matchMs(nowMs));
    this.wakeAtMs = Math.min(clients.flush(tick, nextTickMs), context.peers.flush(nowMs));
    return outbox.take();
  }

  private dispatch(from: Address, bytes: Uint8Array): void {
    const { context, clients } = this;
    const role = roleOf(from);
    if (role === "client") clients.receive(from, bytes);
    else if (role === "proxy") {
      for (const message of context.peers.receive(indexOf(from), bytes, context.nowMs))
        handlePeerMessage(context, indexOf(from), message);
    } else if (role === "match") {
      for (const message of decodeAll(fromMatch, bytes)) handleMatchMessage(context, clients, message);
      clients.setMatchConnected(this.ready);
    } else if (context.uplinks.isConnected(indexOf(from))) {
      context.stalls.handleFrame(indexOf(from), context.nowMs);
      for (const message of decodeAll(fromServer, bytes)) handleServerMessage(context, clients, indexOf(from), message);
    }
  }

  private sweep(nowMs: number): void {
    const { subscriptions, peers, uplinks, holdings } = this.context;
    this.sweepAtMs = nowMs + SWEEP_MS;
    for (const proxy of subscriptions.sweep(nowMs)) peers.need(proxy, nowMs);
    peers.sweep(nowMs);
    for (const server of uplinks.unneeded(nowMs)) {
      this.closeServer(server, "no longer needed");
      holdings.releaseOrphans(server, nowMs);
    }
    this.stamp();
  }

  private stamp(): void {
    const { uplinks, clock, nowMs } = this.context;
    let slowestMs = 0;
    for (const { link } of this.clients.byAvatar.values()) slowestMs = Math.max(slowestMs, link.roundTripMs / 2);
    if (clock.synced) uplinks.stampAll(Math.round(clock.matchMs(nowMs)), Math.ceil(Math.min(SETTLE_CAP_MS, slowestMs)));
  }

  private close(peer: Address, reason: string): void {
    const role = roleOf(peer);
    if (role === "client") this.clients.close(peer, reason);
    else if (role === "proxy") this.context.peers.close(indexOf(peer), reason);
    else if (role === "server") this.closeServer(indexOf(peer), reason);
    else {
      this.disconnect(MATCH, this.context.nowMs);
      this.context.outbox.close(MATCH, reason);
      this.match = "closed";
    }
  }

  private closeServer(server: number, reason: string): void {
    this.context.uplinks.close(server, reason);
    this.forgetServer(server);
  }

  private meetServer(server: number): void {
    const { uplinks, subscriptions, holdings, nowMs } = this.context;
    const again = uplinks.handleConnect(server, nowMs);
    subscriptions.handleConnect(server, nowMs);
    holdings.releaseOrphans(server, nowMs);
    if (!again) return;
    for (const { local } of this.clients.byAvatar.values()) {
      if (local?.placement.server === server) local.repeatThroughServer(HISTORY_MS);
    }
    // The server waits for a stamp before it settles anything for these avatars.
    this.stamp();
  }

  private forgetServer(server: number): void {
    const { uplinks, holdings, nowMs } = this.context;
    uplinks.handleDisconnect(server);
    holdings.handleServerLost(server, nowMs);
  }
}
