import { addressOf, type Errand, type Order } from "@nearfield/protocol";
import type { Body } from "./body.ts";
import type { Context } from "./context.ts";
import { Quota } from "./quota.ts";
import type { Shadows } from "./shadows.ts";
import type { Trails } from "./trails.ts";

/** Errands for one avatar, and avatars that have any from one proxy. */
const WAITING_LIMIT = 256;
const AWAITED_LIMIT = 4096;
const HOP_LIMIT = 16;

/** Stands for the servers, whose own errands come from no proxy. */
const NO_PROXY = -1;

interface Waiting {
  /** The proxy that first spoke of it. */
  readonly from: number;
  readonly errands: Errand[];
  /** Its proxy has said that it is crossing over by the fast path. */
  expected: boolean;
  tick: number;
}

/** What an owner does for an avatar. */
export interface Duties {
  errand(body: Body, errand: Errand): void;
  order(body: Body, order: Order): void;
}

/** Gets an errand or an order to its avatar's owner, be that this server or another. */
export class Errands {
  private readonly waiting = new Map<number, Waiting>();
  private readonly quota = new Quota(AWAITED_LIMIT);
  private readonly context: Context;
  private readonly shadows: Shadows;
  private readonly trails: Trails;
  private readonly duties: Duties;

  constructor(context: Context, shadows: Shadows, trails: Trails, duties: Duties) {
    this.context = context;
    this.shadows = shadows;
    this.trails = trails;
    this.duties = duties;
  }

  route(avatar: number, errand: Errand, hops = 0): void {
    const { context } = this;
    const body = context.ownedBody(avatar);
    if (body) {
      this.duties.errand(body, errand);
      return;
    }
    const handedTo = this.trails.serverOf(avatar);
    const handedOver = handedTo !== undefined;
    const server = this.shadows.ownerOf(avatar) ?? handedTo;
    const early = errand.type === "record" && this.waiting.get(avatar)?.expected === true;
    if (early || server === undefined) {
      const { errands } = this.waitFor(avatar, "proxy" in errand ? errand.proxy : NO_PROXY);
      if (errands.length < WAITING_LIMIT) errands.push(errand);
    }
    if (server === undefined || hops >= HOP_LIMIT || (early && !handedOver) || context.room.swamped) return;
    const to = addressOf("server", server);
    const message = { type: "errand", avatar, hops: hops + 1, errand } as const;
    // It must not overtake the handoff, which waits for the store.
    if (handedOver && context.room.post.awaits(to)) context.announce(to, message);
    else context.send(to, message);
  }

  /** Letters keep their order, so an order finds the avatar at the end of its trail, unless it has left the match. */
  handleOrder(avatar: number, order: Order): void {
    const body = this.context.ownedBody(avatar);
    const server = this.trails.serverOf(avatar);
    if (body) this.duties.order(body, order);
    else if (server !== undefined) this.context.orderAt(server, avatar, order);
  }

  givePotion(avatar: number): void {
    if (this.context.ownedBody(avatar)) this.handleOrder(avatar, { type: "potion" });
    else this.context.tellMatch({ type: "order", avatar, order: { type: "potion" } });
  }

  /** Keeps the records of an avatar whose handoff is on its way here. */
  expect(avatar: number, proxy: number): void {
    this.waitFor(avatar, proxy).expected = true;
  }

  /** Returns the errands that have waited for an avatar, and waits no more. */
  takeWaiting(avatar: number): Errand[] {
    const errands = this.waiting.get(avatar)?.errands ?? [];
    this.waiting.delete(avatar);
    return errands;
  }

  forgetBefore(oldestTick: number): void {
    for (const [avatar, { tick }] of this.waiting) if (tick < oldestTick) this.waiting.delete(avatar);
    this.quota.recount([...this.waiting.values()]);
  }

  private waitFor(avatar: number, from: number): Waiting {
    const known = this.waiting.get(avatar);
    const waiting = known ?? { from, errands: [], expected: false, tick: 0 };
    waiting.tick = this.context.tick;
    if (!known && this.quota.take(from)) this.waiting.set(avatar, waiting);
    return waiting;
  }
}
