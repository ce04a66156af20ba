import {
  type Address,
  type Core,
  decodeAll,
  type FromMatch,
  type FromServer,
  fromMatch,
  fromServer,
  indexOf,
  MATCH,
  MatchClock,
  type Output,
  type ProxyToServer,
  proxyToServer,
  roleOf,
  WireError,
} from "@nearfield/protocol";
import { type Authority, type Game, HISTORY_MS, type Policy, PROXIMITY_POLICY } from "@nearfield/rules";
import type { Body } from "./body.ts";
import { Context } from "./context.ts";
import type { ServerEvent } from "./events.ts";
import type { Item } from "./item.ts";
import { Simulation } from "./simulation.ts";

const UNSYNCED_POLL_MS = 50;

export interface ServerOptions {
  readonly policy?: Policy | undefined;
  readonly onEvent?: ((event: ServerEvent) => void) | undefined;
}

/** A region server: it owns the avatars and items of its regions, and has the last word on them. */
export class ServerCore implements Core {
  wakeAtMs = Number.NEGATIVE_INFINITY;
  private readonly context: Context;
  private readonly simulation: Simulation;
  private readonly clock = new MatchClock();

  constructor(game: Game, index: number, options: ServerOptions = {}) {
    this.context = new Context(game, index, options.policy ?? PROXIMITY_POLICY);
    this.context.onEvent = options.onEvent;
    this.simulation = new Simulation(this.context);
  }

  get settledTick(): number {
    return this.context.tick;
  }

  /** The column of the authority table that it has last been told of. */
  get authority(): Authority {
    return this.context.authority;
  }

  get avatars(): ReadonlySet<Body> {
    return this.context.owned;
  }

  get items(): ReadonlyMap<number, Item> {
    return this.simulation.items.all;
  }

  connect(peer: Address): void {
    this.disconnect(peer);
    this.context.connected.add(peer);
    this.simulation.audiences.handleConnect();
  }

  disconnect(peer: Address): void {
    const { connected, outbox, horizon } = this.context;
    if (!connected.delete(peer)) return;
    outbox.forget(peer);
    this.simulation.audiences.handleDisconnect(peer);
    if (roleOf(peer) === "proxy") horizon.forget(indexOf(peer));
  }

  receive(from: Address, bytes: Uint8Array, nowMs: number): void {
    if (!this.context.connected.has(from)) return;
    try {
      if (from === MATCH) for (const message of decodeAll(fromMatch, bytes)) this.handleMatch(message, nowMs);
      else if (roleOf(from) === "server")
        for (const message of decodeAll(fromServer, bytes)) this.handleServer(from, message);
      else for (const message of decodeAll(proxyToServer, bytes)) this.handleProxy(from, message, nowMs);
    } catch (error) {
      if (!(error instanceof WireError)) throw error;
      this.disconnect(from);
      this.context.outbox.close(from, error.message);
    }
  }

  poll(nowMs: number): Output[] {
    const { context, clock } = this;
    const { game, outbox, horizon } = context;
    if (context.connected.has(MATCH)) clock.ping(outbox, nowMs);
    this.wakeAtMs = nowMs + UNSYNCED_POLL_MS;
    if (clock.synced) {
      const settledMs = clock.matchMs(nowMs) - horizon.lagMs;
      const dueTick = Math.floor(settledMs / game.tickMs);
      // At the start, and after a pause too long to make up for, it settles from the present.
      const firstTick = dueTick - context.tick > game.ticks(HISTORY_MS) ? dueTick : context.tick + 1;
      for (let tick = firstTick; tick <= dueTick; tick++) this.simulation.settle(tick);
      this.wakeAtMs = nowMs + Math.max(0.5, (context.tick + 1) * game.tickMs - settledMs + 0.01);
    }
    return outbox.take();
  }

  private handleProxy(from: Address, message: ProxyToServer, nowMs: number): void {
    const { audiences, ownership, items, attacks } = this.simulation;
    const proxy = indexOf(from);
    const speaksFor = (avatar: number): boolean => (this.context.bodies.get(avatar)?.home ?? proxy) === proxy;
    switch (message.type) {
      case "record":
        ownership.route(message.avatar, {
          type: "record",
          proxy,
          record: message.record,
          delivered: message.delivered,
        });
        break;
      case "attack":
        ownership.route(message.attack.avatar, { ...message, proxy });
        break;
      case "drink":
        ownership.route(message.avatar, { type: "drink", proxy, tick: message.tick });
        break;
      case "cross":
        if (speaksFor(message.avatar)) ownership.handleCross(message.avatar, message.region, message.fast);
        break;
      case "claim":
        items.handleClaim(from, { ...message, vouched: message.vouched && speaksFor(message.avatar) });
        break;
      case "release":
        if (speaksFor(message.avatar)) items.handleRelease(message);
        break;
      case "verdict":
        if (speaksFor(message.victim)) attacks.handleVerdict(message);
        break;
      case "subscribe":
        audiences.subscribe(from, this.ownRegion(message.region), items.snapshotOf(message.region));
        break;
      case "unsubscribe":
        audiences.unsubscribe(from, this.ownRegion(message.region));
        break;
      case "stamp":
        if (!this.clock.synced) break;
        this.context.horizon.observe(proxy, this.clock.matchMs(nowMs) - message.matchMs + message.clientLagMs);
        break;
    }
  }

  private handleServer(from: Address, message: FromServer): void {
    const { ownership, attacks } = this.simulation;
    switch (message.type) {
      case "avatar":
      case "record":
      case "vitals":
      case "gone":
        ownership.handleShadow(indexOf(from), message);
        break;
      case "handoff":
        this.ownRegion(message.snapshot.region);
        ownership.handleHandoff(indexOf(from), message);
        break;
      case "handoffAck":
        ownership.handleAck(message.avatar, message.tenure);
        break;
      case "errand":
        ownership.route(message.avatar, message.errand, message.hops);
        break;
      case "launch":
        attacks.launch(message.attack, message.by);
        break;
      default:
        throw new WireError(`${message.type} is not for a server`);
    }
  }

  private handleMatch(message: FromMatch, nowMs: number): void {
    const { context, simulation } = this;
    switch (message.type) {
      case "pong":
        this.clock.handlePong(message, nowMs);
        break;
      case "mode":
        context.authority = message.authority;
        break;
      case "round":
        if (message.round !== context.round) simulation.items.reset();
        context.round = message.round;
        context.endTick = message.endTick;
        break;
      case "spawn":
        simulation.spawns.push(message);
        break;
      case "errand":
        simulation.ownership.route(message.avatar, message.errand);
        break;
      default:
        throw new WireError(`${message.type} is not for a server`);
    }
  }

  private ownRegion(region: number): number {
    if (this.context.game.owners[region] !== this.context.index) throw new WireError("not a region of this server");
    return region;
  }
}
