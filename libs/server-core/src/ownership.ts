import {
  addressOf,
  type Errand,
  type Estate,
  MATCH,
  type Order,
  type Shelf,
  type Snapshot,
  struct,
  uint,
} from "@nearfield/protocol";
import type { Audiences } from "./audiences.ts";
import { Body } from "./body.ts";
import type { Context } from "./context.ts";
import { Shadows } from "./shadows.ts";

/** How long errands wait for an avatar, and how long its trail is remembered. */
const MEMORY_MS = 30_000;
/** Errands for one avatar, and avatars that have any. */
const WAITING_LIMIT = 256;
const AWAITED_LIMIT = 4096;
const HOP_LIMIT = 16;
/** The past that goes with a handoff, so that the new owner can judge a late action. */
const HANDOFF_HISTORY_MS = 1000;
/** A handoff this late has waited out a failure. */
const STALE_MS = 1000;
/** How long an avatar that comes from a failure waits for its proxy to repeat its records. */
const AWAIT_MS = 3000;
/** More than the bases that an earlier owner can have published and not stored. */
const EPOCH_SKIP = 512;
/** How long the shadows of a failed replica wait for their heirs. */
const HEIR_MS = 10_000;

/** Where this server handed an avatar to. */
interface Trail {
  readonly server: number;
  readonly tick: number;
}

interface Waiting {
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

/** Which server owns which avatar: handoffs, and getting an errand or an order to the owner. */
export class Ownership {
  readonly shadows: Shadows;
  private readonly trails: Map<number, Trail>;
  private readonly savedTrails: Shelf<Trail>;
  private readonly waiting = new Map<number, Waiting>();
  /** Their tracks are stale until their proxies are heard. */
  private readonly awaited = new Set<Body>();
  /** From this room's earlier holder, until the first tick. */
  private readonly bequeathed: Estate[];
  private readonly context: Context;
  private readonly audiences: Audiences;
  private readonly duties: Duties;

  constructor(context: Context, audiences: Audiences, duties: Duties) {
    this.context = context;
    this.audiences = audiences;
    this.duties = duties;
    this.shadows = new Shadows(context);
    this.savedTrails = context.room.journal.shelf("trail", struct({ server: uint, tick: uint }));
    this.trails = new Map(this.savedTrails.saved().map(([avatar, trail]) => [Number(avatar), trail]));
    this.bequeathed = context.estates.saved().map(([, estate]) => estate);
  }

  ownedBody(avatar: number): Body | undefined {
    const body = this.context.bodies.get(avatar);
    return body?.owner === this.context.index ? body : undefined;
  }

  route(avatar: number, errand: Errand, hops = 0): void {
    const { context } = this;
    const body = this.ownedBody(avatar);
    if (body) {
      this.duties.errand(body, errand);
      return;
    }
    const trail = this.trails.get(avatar);
    const server = this.shadows.ownerOf(avatar) ?? trail?.server;
    const early = errand.type === "record" && this.waiting.get(avatar)?.expected === true;
    if (early || server === undefined) {
      const { errands } = this.waitFor(avatar);
      if (errands.length < WAITING_LIMIT) errands.push(errand);
    }
    if (server === undefined || hops >= HOP_LIMIT || (early && !trail) || context.room.swamped) return;
    const to = addressOf("server", server);
    const message = { type: "errand", avatar, hops: hops + 1, errand } as const;
    // It must not overtake the handoff, which waits for the store.
    if (trail && context.room.post.awaits(to)) context.announce(to, message);
    else context.send(to, message);
  }

  /** Letters keep their order, so an order finds the avatar at the end of its trail, unless it has left the match. */
  handleOrder(avatar: number, order: Order): void {
    const body = this.ownedBody(avatar);
    const trail = this.trails.get(avatar);
    if (body) this.duties.order(body, order);
    else if (trail) this.context.room.post.send(addressOf("server", trail.server), { type: "order", avatar, order });
  }

  givePotion(avatar: number): void {
    if (this.ownedBody(avatar)) this.handleOrder(avatar, { type: "potion" });
    else this.context.tellMatch({ type: "order", avatar, order: { type: "potion" } });
  }

  handleCross(avatar: number, region: number, fast: boolean): void {
    const body = this.ownedBody(avatar);
    if (body) {
      body.crossing = { region, fast };
      if (!fast && region === body.region) this.tellHome(body, region);
    } else if (fast && this.context.game.owners[region] === this.context.index) {
      this.waitFor(avatar).expected = true;
    }
  }

  /** Moves an avatar to the region that it now stands in, and to the server of that region or, among replicas, its home. */
  follow(body: Body): void {
    const { game, index, room, members } = this.context;
    const region = game.regions.follow(body.region, body.x, body.y);
    body.stranded = false;
    if (region === body.region && (!members || body.home === index)) return;
    const server = members ? body.home : (game.owners[region] as number);
    if (server !== index) {
      body.stranded = room.journal.stalled || !room.connected.has(addressOf("server", server));
      if (!body.stranded) this.handOver(body, region, server);
      return;
    }
    this.audiences.place(body, region);
    const homeHolds = this.audiences.proxiesOf(region).has(addressOf("proxy", body.home));
    if (!homeHolds || body.crossing?.fast === false) this.tellHome(body, region);
    if (body.crossing?.region === region) body.crossing = undefined;
  }

  adopt(snapshot: Snapshot): Body {
    const { context } = this;
    const body = new Body(context.game, snapshot, context.index);
    const former = this.ownedBody(body.id);
    if (former) this.release(former, former.region);
    body.round = context.round.number;
    body.jumpedTick = context.tick;
    body.track.locate(context.tick, body);
    context.bodies.set(body.id, body);
    context.owned.add(body);
    context.save(body);
    this.shadows.forget(body.id);
    this.setTrail(body.id, undefined);
    return body;
  }

  /** Lists an adopted avatar to its holders, and does what has waited for it. */
  open(body: Body): void {
    const errands = this.waiting.get(body.id)?.errands ?? [];
    this.waiting.delete(body.id);
    this.audiences.place(body, body.region);
    for (const errand of errands) this.route(body.id, errand);
  }

  remove(body: Body): void {
    this.release(body, undefined);
    this.context.bodies.delete(body.id);
  }

  takeOver(): void {
    for (const estate of this.bequeathed.splice(0)) this.inherit(estate, true);
  }

  handleHandoff(estate: Estate): void {
    const { game, tick } = this.context;
    const { id: avatar, tenure, region } = estate.snapshot;
    if (tenure <= (this.ownedBody(avatar)?.tenure ?? -1)) return;
    this.context.tellMatch({ type: "moved", avatar, tenure, region });
    this.inherit(estate, estate.settledTick < tick - game.ticks(STALE_MS));
  }

  takeOverShadow(shadow: Body, tenure: number): void {
    const { tick, round } = this.context;
    const estate = shadow.estate(tick, tick);
    this.inherit({ ...estate, snapshot: { ...estate.snapshot, tenure }, round: round.number }, true);
  }

  /** The match room gave an avatar to an heir, not knowing that the failed replica had handed it to this one. */
  yieldTo({ id, tenure }: Snapshot): void {
    const body = this.ownedBody(id);
    if (!body || body.tenure >= tenure) return;
    this.release(body, body.region);
    this.context.bodies.delete(id);
  }

  /** Takes back what a failed replica may never have read. */
  recall(server: number): void {
    for (const letter of this.context.room.post.recall(addressOf("server", server))) {
      if (letter.type === "order") this.context.tellMatch(letter);
      else if (letter.type === "handoff") {
        const { estate } = letter;
        const { id, tenure } = estate.snapshot;
        if (tenure < (this.context.bodies.get(id)?.tenure ?? 0)) continue;
        this.handleHandoff({ ...estate, snapshot: { ...estate.snapshot, tenure: tenure + 1 } });
      }
    }
    for (const [avatar, trail] of this.trails) if (trail.server === server) this.setTrail(avatar, undefined);
    this.shadows.letGo(server, HEIR_MS);
  }

  /** A proxy's stamp follows whatever it repeats on a new connection. */
  handleStamp(proxy: number): void {
    for (const body of this.awaited) if (body.home === proxy) this.stopAwaiting(body);
  }

  stopAwaiting(body: Body): void {
    if (this.awaited.delete(body)) body.inheritedTick = this.context.tick;
  }

  /** Forgets what is too old to matter. */
  sweep(): void {
    const { game, tick, startTick, room } = this.context;
    const oldestTick = tick - game.ticks(MEMORY_MS);
    this.shadows.forgetBefore(oldestTick);
    for (const body of this.awaited) if (tick > body.inheritedTick) this.awaited.delete(body);
    for (const [avatar, waiting] of this.waiting) if (waiting.tick < oldestTick) this.waiting.delete(avatar);
    for (const [avatar, trail] of this.trails) {
      // Until the match room has heard of a handoff, orders come here. While a room is away, it may not have.
      const heard = room.connected.has(MATCH) && room.connected.has(addressOf("server", trail.server));
      if (!heard) this.trails.set(avatar, { ...trail, tick });
      else if (Math.max(trail.tick, startTick) < oldestTick) this.setTrail(avatar, undefined);
    }
  }

  private inherit({ snapshot, settledTick, ...rest }: Estate, stale: boolean): void {
    const { game, tick } = this.context;
    const body = this.adopt(snapshot);
    Object.assign(body, rest, { inheritedTick: settledTick, correctedTick: settledTick });
    if (stale) {
      // Its newest record again, as a base that outranks any other. Every holder replays the later intents on it.
      const { newest } = body.track;
      body.track.add({ ...newest, epoch: newest.epoch + EPOCH_SKIP });
      body.inheritedTick = tick + game.ticks(AWAIT_MS);
      body.unheard = true;
      this.awaited.add(body);
    }
    this.open(body);
  }

  private handOver(body: Body, region: number, to: number): void {
    const { context } = this;
    const { game, tick } = context;
    const fast = body.crossing?.fast === true && game.owners[body.crossing.region] === to;
    this.audiences.publishBase(body);
    this.release(body, region);
    Object.assign(body, { owner: to, tenure: body.tenure + 1, region });
    this.shadows.bridge(body);
    this.setTrail(body.id, { server: to, tick });
    const estate = body.estate(tick, tick - game.ticks(HANDOFF_HISTORY_MS));
    context.room.post.send(addressOf("server", to), { type: "handoff", estate });
    this.tellHome(body, region);
    context.onEvent?.({ type: "handoff", avatar: body.id, to, fast });
  }

  private release(body: Body, to: number | undefined): void {
    this.audiences.remove(body, to);
    this.context.owned.delete(body);
    this.awaited.delete(body);
    this.context.save(body);
  }

  private setTrail(avatar: number, trail: Trail | undefined): void {
    if (trail) this.trails.set(avatar, trail);
    else if (!this.trails.delete(avatar)) return;
    this.savedTrails.note(avatar, () => trail);
  }

  private tellHome({ id: avatar, tenure, home }: Body, region: number): void {
    this.context.announce(addressOf("proxy", home), { type: "moved", avatar, tenure, region });
  }

  private waitFor(avatar: number): Waiting {
    const waiting = this.waiting.get(avatar) ?? { errands: [], expected: false, tick: 0 };
    waiting.tick = this.context.tick;
    if (this.waiting.size < AWAITED_LIMIT) this.waiting.set(avatar, waiting);
    return waiting;
  }
}
