import { addressOf, type Case, type Errand, type FromServer, type Snapshot } from "@nearfield/protocol";
import type { Audiences } from "./audiences.ts";
import { Body } from "./body.ts";
import type { Context } from "./context.ts";

const RETRY_MS = 1000;
/** A shadow outlives its owner's listing by this long, which bridges a handoff. */
const BRIDGE_MS = 1500;
/** How long errands wait for an avatar, and how long its trail is remembered. */
const MEMORY_MS = 30_000;
const WAITING_LIMIT = 256;
const HOP_LIMIT = 16;
/** The past that goes with a handoff, so that the new owner can judge a late action. */
const HANDOFF_HISTORY_MS = 1000;

interface Trail {
  /** None for an avatar that has left the match. */
  readonly server: number | undefined;
  /** This server made the handoff, and so is the one to pass on what still comes. */
  readonly handedOver: boolean;
  readonly tick: number;
}

interface Waiting {
  readonly errands: Errand[];
  /** Its proxy has said that it is crossing over by the fast path. */
  expected: boolean;
  tick: number;
}

/** Which server owns which avatar: handoffs, shadows, and getting an errand to the owner. */
export class Ownership {
  private readonly unacknowledged = new Map<
    number,
    { to: number; tick: number; message: Case<FromServer, "handoff"> }
  >();
  /** The last tenure that each avatar had here, so that a repeated handoff cannot bring it back. */
  private readonly tenures = new Map<number, number>();
  private readonly trails = new Map<number, Trail>();
  private readonly waiting = new Map<number, Waiting>();
  private readonly context: Context;
  private readonly audiences: Audiences;
  private readonly act: (body: Body, errand: Errand) => void;

  constructor(context: Context, audiences: Audiences, act: (body: Body, errand: Errand) => void) {
    this.context = context;
    this.audiences = audiences;
    this.act = act;
  }

  ownedBody(avatar: number): Body | undefined {
    const body = this.context.bodies.get(avatar);
    return body?.owner === this.context.index ? body : undefined;
  }

  route(avatar: number, errand: Errand, hops = 0): void {
    const { bodies, index } = this.context;
    const body = bodies.get(avatar);
    if (body?.owner === index) {
      this.act(body, errand);
      return;
    }
    const trail = this.trails.get(avatar);
    const server = body?.owner ?? trail?.server;
    const early = errand.type === "record" && this.waiting.get(avatar)?.expected === true;
    if (early || server === undefined) {
      const { errands } = this.waitFor(avatar);
      if (errands.length < WAITING_LIMIT) errands.push(errand);
    }
    if (server !== undefined && hops < HOP_LIMIT && (!early || trail?.handedOver)) {
      this.context.send(addressOf("server", server), { type: "errand", avatar, hops: hops + 1, errand });
    }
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

  /** Moves an avatar to the region that it now stands in, on this server or another. */
  follow(body: Body): void {
    const { game, index } = this.context;
    const region = game.regions.follow(body.region, body.x, body.y);
    if (region === body.region) return;
    if (game.owners[region] !== index) {
      this.handOver(body, region);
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
    body.round = context.round;
    body.track.locate(context.tick, body);
    context.bodies.set(body.id, body);
    context.owned.add(body);
    this.tenures.set(body.id, body.tenure);
    this.trails.delete(body.id);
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
    this.audiences.remove(body, false);
    this.context.owned.delete(body);
    this.context.bodies.delete(body.id);
    this.trails.set(body.id, { server: undefined, handedOver: false, tick: this.context.tick });
  }

  handleHandoff(
    from: number,
    { snapshot, round, settledTick, leaseUntilTick, readyTick }: Case<FromServer, "handoff">,
  ): void {
    const { id: avatar, tenure, region } = snapshot;
    this.context.send(addressOf("server", from), { type: "handoffAck", avatar, tenure });
    if (tenure <= (this.tenures.get(avatar) ?? -1)) return;
    const body = this.adopt(snapshot);
    Object.assign(body, { round, inheritedTick: settledTick, correctedTick: settledTick, leaseUntilTick, readyTick });
    this.context.tellMatch({ type: "moved", avatar, tenure, region });
    this.open(body);
  }

  handleAck(avatar: number, tenure: number): void {
    if (this.unacknowledged.get(avatar)?.message.snapshot.tenure === tenure) this.unacknowledged.delete(avatar);
  }

  handleShadow(from: number, message: Case<FromServer, "avatar" | "record" | "vitals" | "gone">): void {
    const { game, bodies, index, tick } = this.context;
    const shadow = bodies.get(message.type === "avatar" ? message.snapshot.id : message.avatar);
    if (shadow?.owner === index) return;
    if (message.type === "record") shadow?.track.add(message.record);
    else if (message.type === "avatar") {
      const { snapshot } = message;
      if (snapshot.tenure < (shadow?.tenure ?? 0)) return;
      const body = shadow ?? new Body(game, snapshot, from);
      for (const record of snapshot.records) body.track.add(record);
      const { tenure, home, vitals } = snapshot;
      Object.assign(body, { owner: from, tenure, home, vitals, expiresTick: Number.POSITIVE_INFINITY });
      bodies.set(body.id, body);
    } else if (shadow && message.tenure >= shadow.tenure) {
      if (message.type === "vitals") shadow.vitals = message.vitals;
      else shadow.expiresTick = message.handoff ? tick + game.ticks(BRIDGE_MS) : tick;
    }
  }

  dropShadow(shadow: Body): void {
    const handedOver = this.trails.get(shadow.id)?.handedOver ?? false;
    this.trails.set(shadow.id, { server: shadow.owner, handedOver, tick: this.context.tick });
    this.context.bodies.delete(shadow.id);
  }

  /** Repeats the handoffs that got no answer, and forgets what is too old to matter. */
  sweep(): void {
    const { game, tick, bodies } = this.context;
    for (const handoff of this.unacknowledged.values()) {
      if (tick - handoff.tick < game.ticks(RETRY_MS)) continue;
      handoff.tick = tick;
      this.context.send(addressOf("server", handoff.to), handoff.message);
    }
    const oldestTick = tick - game.ticks(MEMORY_MS);
    for (const [avatar, waiting] of this.waiting) if (waiting.tick < oldestTick) this.waiting.delete(avatar);
    for (const [avatar, trail] of this.trails) {
      if (trail.tick >= oldestTick || bodies.has(avatar) || this.unacknowledged.has(avatar)) continue;
      this.trails.delete(avatar);
      this.tenures.delete(avatar);
    }
  }

  private handOver(body: Body, region: number): void {
    const { context } = this;
    const { game, tick } = context;
    const to = game.owners[region] as number;
    const fast = body.crossing?.fast === true && game.owners[body.crossing.region] === to;
    this.audiences.publishBase(body);
    this.audiences.remove(body, true);
    context.owned.delete(body);
    Object.assign(body, { owner: to, tenure: body.tenure + 1, region, expiresTick: tick + game.ticks(BRIDGE_MS) });
    const { id: avatar, round, leaseUntilTick, readyTick } = body;
    const snapshot = body.snapshot(tick - game.ticks(HANDOFF_HISTORY_MS));
    const message = { type: "handoff", snapshot, round, settledTick: tick, leaseUntilTick, readyTick } as const;
    this.unacknowledged.set(avatar, { to, tick, message });
    this.trails.set(avatar, { server: to, handedOver: true, tick });
    context.send(addressOf("server", to), message);
    this.tellHome(body, region);
    context.onEvent?.({ type: "handoff", avatar, to, fast });
  }

  private tellHome({ id: avatar, tenure, home }: Body, region: number): void {
    this.context.send(addressOf("proxy", home), { type: "moved", avatar, tenure, region });
  }

  private waitFor(avatar: number): Waiting {
    const waiting = this.waiting.get(avatar) ?? { errands: [], expected: false, tick: 0 };
    waiting.tick = this.context.tick;
    this.waiting.set(avatar, waiting);
    return waiting;
  }
}
