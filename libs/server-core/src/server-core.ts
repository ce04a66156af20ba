import {
  type Address,
  type ClockFollower,
  type DurableCore,
  decodeAll,
  fromMatch,
  fromServer,
  indexOf,
  type Journal,
  MATCH,
  MatchClock,
  type Output,
  proxyToServer,
  roleOf,
  type Saved,
  WireError,
} from "@nearfield/protocol";
import { type Authority, type Game, HISTORY_MS, type Policy, PROXIMITY_POLICY, waitMsFor } from "@nearfield/rules";
import type { RegionCensus } from "./audiences.ts";
import type { Body } from "./body.ts";
import { Context } from "./context.ts";
import { Dispatch } from "./dispatch.ts";
import type { ServerEvent } from "./events.ts";
import type { Item } from "./item.ts";
import { Quota } from "./quota.ts";
import { Simulation } from "./simulation.ts";

const UNSYNCED_POLL_MS = 50;
/** Of one sender's messages that come before the first tick. */
const EARLY_LIMIT = 262_144;

export interface ServerOptions {
  readonly policy?: Policy | undefined;
  readonly onEvent?: ((event: ServerEvent) => void) | undefined;
  /** With it the server keeps a journal, and carries on from what is there. */
  readonly saved?: Saved | undefined;
  /** That of a replica's proxy, which already follows the match room. */
  readonly clock?: ClockFollower | undefined;
}

/** A region server: it owns the avatars and items of its regions, and has the last word on them. */
export class ServerCore implements DurableCore {
  wakeAtMs = Number.NEGATIVE_INFINITY;
  private readonly context: Context;
  private readonly simulation: Simulation;
  private readonly dispatch: Dispatch;
  private readonly ownClock = new MatchClock();
  private readonly clock: ClockFollower;
  /** Nothing can be dated until it has the clock. */
  private early: { readonly from: Address; handle(nowMs: number): void }[] | undefined = [];
  private readonly earlyQuota = new Quota(EARLY_LIMIT);

  constructor(game: Game, index: number, options: ServerOptions = {}) {
    this.context = new Context(game, index, options.policy ?? PROXIMITY_POLICY, options.saved);
    this.clock = options.clock ?? this.ownClock;
    this.context.onEvent = options.onEvent;
    this.simulation = new Simulation(this.context);
    this.dispatch = new Dispatch(this.context, this.simulation, this.clock);
  }

  get settledTick(): number {
    return this.context.tick;
  }

  get damage(): Journal["damage"] {
    return this.context.room.journal.damage;
  }

  get startTick(): number {
    return this.context.startTick;
  }

  /** Of the regions that are in use. */
  get census(): RegionCensus[] {
    return this.simulation.audiences.census;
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
    this.context.room.connect(peer);
    this.simulation.audiences.handleConnect();
    if (roleOf(peer) === "proxy") this.simulation.proxyClocks.handleConnect(indexOf(peer));
    if (!this.context.members || roleOf(peer) !== "server") return;
    // A replica's shadows outlast a lost link, since nobody else holds them. It now lists those that it still has.
    this.simulation.shadows.letGo(indexOf(peer));
    this.simulation.sharedItems?.repeat([]);
  }

  disconnect(peer: Address): void {
    if (!this.context.room.disconnect(peer)) return;
    this.early &&= this.early.filter(({ from }) => from !== peer);
    this.earlyQuota.recount(this.early ?? []);
    this.simulation.audiences.handleDisconnect(peer);
    if (roleOf(peer) === "proxy") this.context.horizon.forget(indexOf(peer));
    else if (peer === MATCH) return;
    else if (this.context.members) this.context.members.handleDisconnect(indexOf(peer));
    else this.simulation.shadows.letGo(indexOf(peer));
  }

  /** One way, to another replica. */
  setDelay(server: number, delayMs: number): void {
    this.context.members?.setDelay(server, delayMs);
  }

  receive(from: Address, bytes: Uint8Array, nowMs: number): void {
    const { handleMatch, handleServer, handleProxy } = this.dispatch;
    this.hear(from, () => {
      if (from === MATCH) {
        for (const message of decodeAll(fromMatch, bytes)) {
          if (message.type === "pong") this.ownClock.handlePong(message, nowMs);
          else this.take(from, message, nowMs, handleMatch);
        }
      } else if (roleOf(from) === "server") {
        for (const message of decodeAll(fromServer, bytes)) this.take(from, message, nowMs, handleServer);
      } else for (const message of decodeAll(proxyToServer, bytes)) this.take(from, message, nowMs, handleProxy);
    });
  }

  stored(): void {
    this.context.room.journal.handleStored();
  }

  poll(nowMs: number): Output[] {
    const { context, clock, early } = this;
    const { game, room, horizon } = context;
    if (clock === this.ownClock && room.connected.has(MATCH)) this.ownClock.ping(room.outbox, nowMs);
    this.wakeAtMs = nowMs + UNSYNCED_POLL_MS;
    if (clock.synced) {
      const settledMs = clock.matchMs(nowMs) - horizon.lagMs;
      const dueTick = Math.floor(settledMs / game.tickMs);
      // At the start, and after a pause too long to make up for, it settles from the present.
      const firstTick = dueTick - context.tick > game.ticks(HISTORY_MS) ? dueTick : context.tick + 1;
      // The microseconds of this machine's clock, which no proxy can foresee.
      const salt = Math.floor(nowMs * 1000) & 0xff;
      for (let tick = firstTick; tick <= dueTick; tick++) this.simulation.settle(tick, salt);
      this.wakeAtMs = nowMs + waitMsFor(game, context.tick + 1, settledMs);
      this.early = undefined;
      for (const { from, handle } of early ?? []) this.hear(from, () => handle(nowMs));
    }
    return room.take(nowMs);
  }

  private hear(from: Address, handle: () => void): void {
    const { room } = this.context;
    try {
      if (room.connected.has(from)) handle();
    } catch (error) {
      if (!(error instanceof WireError)) throw error;
      this.disconnect(from);
      room.outbox.close(from, error.message);
    }
  }

  private take<Message>(
    from: Address,
    message: Message,
    nowMs: number,
    handle: (from: Address, message: Message, nowMs: number) => void,
  ): void {
    if (!this.early) handle.call(this.dispatch, from, message, nowMs);
    else if (!this.earlyQuota.take(from)) throw new WireError("too much, too early");
    else this.early.push({ from, handle: (atMs) => handle.call(this.dispatch, from, message, atMs) });
  }
}
