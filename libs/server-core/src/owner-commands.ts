import { addressOf, type Case, type Order, type OwnerCommand } from "@nearfield/protocol";
import type { Body } from "./body.ts";
import type { Context } from "./context.ts";
import { Quota } from "./quota.ts";
import type { Shadows } from "./shadows.ts";
import type { Trails } from "./trails.ts";

/** Owner commands for one avatar, and avatars that have any from one proxy. */
const WAITING_LIMIT = 256;
const AWAITED_LIMIT = 4096;
const HOP_LIMIT = 16;

/** Stands for the servers, whose commands come from no proxy. */
const NO_PROXY = -1;

interface Waiting {
  /** The proxy that first spoke of it. */
  readonly from: number;
  readonly ownerCommands: OwnerCommand[];
  /** Its proxy has said that it is crossing over by the fast path. */
  expected: boolean;
  tick: number;
}

/** What an owner does for an avatar. */
export interface OwnerHandlers {
  ownerCommand(body: Body, ownerCommand: OwnerCommand): void;
  order(body: Body, order: Order): void;
}

/** Gets an owner command or an order to its avatar's owner, be that this server or another. */
export class OwnerCommands {
  private readonly waiting = new Map<number, Waiting>();
  private readonly quota = new Quota(AWAITED_LIMIT);
  private readonly context: Context;
  private readonly shadows: Shadows;
  private readonly trails: Trails;
  private readonly handlers: OwnerHandlers;

  constructor(context: Context, shadows: Shadows, trails: Trails, handlers: OwnerHandlers) {
    this.context = context;
    this.shadows = shadows;
    this.trails = trails;
    this.handlers = handlers;
  }

  route(avatar: number, ownerCommand: OwnerCommand, hops = 0): void {
    const { context } = this;
    const body = context.ownedBody(avatar);
    if (body) {
      this.handlers.ownerCommand(body, ownerCommand);
      return;
    }
    const handedTo = this.trails.serverOf(avatar);
    const handedOver = handedTo !== undefined;
    const server = this.shadows.ownerOf(avatar) ?? handedTo;
    const early = ownerCommand.type === "record" && this.waiting.get(avatar)?.expected === true;
    if (early || server === undefined) {
      const { ownerCommands } = this.waitFor(avatar, "proxy" in ownerCommand ? ownerCommand.proxy : NO_PROXY);
      if (ownerCommands.length < WAITING_LIMIT) ownerCommands.push(ownerCommand);
    }
    if (server === undefined || hops >= HOP_LIMIT || (early && !handedOver) || context.room.swamped) return;
    const to = addressOf("server", server);
    const message = { type: "ownerCommand", avatar, hops: hops + 1, ownerCommand } as const;
    // It must not overtake the handoff, which waits for the store.
    if (handedOver && context.room.durable.awaits(to)) context.announce(to, message);
    else context.send(to, message);
  }

  /**
   * Durable messages keep their order, so an order finds the avatar at the end of its trail, unless it has left the
   * match.
   */
  handleOrder(avatar: number, order: Order): void {
    const body = this.context.ownedBody(avatar);
    const server = this.trails.serverOf(avatar);
    if (body) this.handlers.order(body, order);
    else if (server !== undefined) this.context.orderAt(server, avatar, order);
  }

  /** For an avatar that may be any server's by now. */
  give(avatar: number, order: Case<Order, "award" | "reward">): void {
    const owner = this.context.bodies.get(avatar)?.owner;
    if (owner === this.context.index) this.handleOrder(avatar, order);
    else if (owner !== undefined && this.context.members) this.context.orderAt(owner, avatar, order);
    else this.context.tellMatch({ type: "order", avatar, order });
  }

  /** Keeps the records of an avatar whose handoff is on its way here. */
  expect(avatar: number, proxy: number): void {
    this.waitFor(avatar, proxy).expected = true;
  }

  /** Returns the owner commands that have waited for an avatar, and waits no more. */
  takeWaiting(avatar: number): OwnerCommand[] {
    const ownerCommands = this.waiting.get(avatar)?.ownerCommands ?? [];
    this.waiting.delete(avatar);
    return ownerCommands;
  }

  forgetBefore(oldestTick: number): void {
    for (const [avatar, { tick }] of this.waiting) if (tick < oldestTick) this.waiting.delete(avatar);
    this.quota.recount([...this.waiting.values()]);
  }

  private waitFor(avatar: number, from: number): Waiting {
    const known = this.waiting.get(avatar);
    const waiting = known ?? { from, ownerCommands: [], expected: false, tick: 0 };
    waiting.tick = this.context.tick;
    if (!known && this.quota.take(from)) this.waiting.set(avatar, waiting);
    return waiting;
  }
}
