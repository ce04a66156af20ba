import { addressOf, type HandoffState, type Snapshot } from "@nearfield/protocol";
import type { Audiences } from "./audiences.ts";
import { Body } from "./body.ts";
import type { Context } from "./context.ts";
import type { OwnerCommands } from "./owner-commands.ts";
import type { Shadows } from "./shadows.ts";
import type { Trails } from "./trails.ts";

/** How long owner commands wait for an avatar, and how long its trail is remembered. */
const MEMORY_MS = 30_000;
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

/** Avatars coming to this server and leaving it: by a spawn, by a handoff, or out of another server's failure. */
export class Ownership {
  /** Their tracks are stale until their proxies are heard. */
  private readonly awaited = new Set<Body>();
  /** From this room's earlier holder, until the first tick. */
  private readonly stored: HandoffState[];
  private readonly context: Context;
  private readonly audiences: Audiences;
  private readonly shadows: Shadows;
  private readonly trails: Trails;
  private readonly ownerCommands: OwnerCommands;

  constructor(context: Context, audiences: Audiences, shadows: Shadows, trails: Trails, ownerCommands: OwnerCommands) {
    this.context = context;
    this.audiences = audiences;
    this.shadows = shadows;
    this.trails = trails;
    this.ownerCommands = ownerCommands;
    this.stored = context.handoffStates.saved().map(([, handoffState]) => handoffState);
  }

  handleCross(proxy: number, avatar: number, region: number, fast: boolean): void {
    const body = this.context.ownedBody(avatar);
    if (body) {
      body.crossing = { region, fast };
      if (!fast && region === body.region) this.tellHome(body, region);
    } else if (fast && this.context.game.owners[region] === this.context.index) {
      this.ownerCommands.expect(avatar, proxy);
    }
  }

  /**
   * Moves an avatar to the region that it now stands in, and to the server of that region or, among replicas, its home.
   */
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
    const former = this.context.ownedBody(body.id);
    if (former) this.release(former, former.region);
    body.round = context.round.number;
    body.jumpedTick = context.tick;
    body.track.locate(context.tick, body);
    context.bodies.set(body.id, body);
    context.owned.add(body);
    context.save(body);
    this.shadows.forget(body.id);
    this.trails.forget(body.id);
    return body;
  }

  /** Lists an adopted avatar to its holders, and does what has waited for it. */
  open(body: Body): void {
    const waiting = this.ownerCommands.takeWaiting(body.id);
    this.audiences.place(body, body.region);
    for (const ownerCommand of waiting) this.ownerCommands.route(body.id, ownerCommand);
  }

  remove(body: Body): void {
    this.release(body, undefined);
    this.context.bodies.delete(body.id);
  }

  takeOver(): void {
    for (const handoffState of this.stored.splice(0)) this.inherit(handoffState, true);
  }

  handleHandoff(handoffState: HandoffState): void {
    const { game, tick } = this.context;
    const { id: avatar, ownerEpoch, region } = handoffState.snapshot;
    if (ownerEpoch <= (this.context.ownedBody(avatar)?.ownerEpoch ?? -1)) return;
    this.context.tellMatch({ type: "moved", avatar, ownerEpoch, region });
    this.inherit(handoffState, handoffState.settledTick < tick - game.ticks(STALE_MS));
  }

  takeOverShadow(shadow: Body, ownerEpoch: number): void {
    const { tick, round } = this.context;
    const handoffState = shadow.handoffState(tick, tick);
    this.inherit({ ...handoffState, snapshot: { ...handoffState.snapshot, ownerEpoch }, round: round.number }, true);
  }

  /** The match room gave an avatar to an heir, not knowing that the failed replica had handed it to this one. */
  yieldTo({ id, ownerEpoch }: Snapshot): void {
    const body = this.context.ownedBody(id);
    if (!body || body.ownerEpoch >= ownerEpoch) return;
    this.release(body, body.region);
    this.context.bodies.delete(id);
  }

  /** Takes back what a failed replica may never have read. */
  recall(server: number): void {
    for (const durableMessage of this.context.room.durable.recall(addressOf("server", server))) {
      if (durableMessage.type === "order") this.context.tellMatch(durableMessage);
      else if (durableMessage.type === "handoff") {
        const { handoffState } = durableMessage;
        const { id, ownerEpoch } = handoffState.snapshot;
        if (ownerEpoch < (this.context.bodies.get(id)?.ownerEpoch ?? 0)) continue;
        this.handleHandoff({ ...handoffState, snapshot: { ...handoffState.snapshot, ownerEpoch: ownerEpoch + 1 } });
      }
    }
    this.trails.forgetTo(server);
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
    const { game, tick } = this.context;
    const oldestTick = tick - game.ticks(MEMORY_MS);
    this.shadows.forgetBefore(oldestTick);
    this.ownerCommands.forgetBefore(oldestTick);
    this.trails.forgetBefore(oldestTick);
    for (const body of this.awaited) if (tick > body.inheritedTick) this.awaited.delete(body);
  }

  private inherit({ snapshot, settledTick, ...rest }: HandoffState, stale: boolean): void {
    const { game, tick } = this.context;
    const body = this.adopt(snapshot);
    Object.assign(body, rest, { inheritedTick: settledTick, correctedTick: settledTick });
    body.repeatsUntilTick = Number.POSITIVE_INFINITY;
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
    Object.assign(body, { owner: to, ownerEpoch: body.ownerEpoch + 1, region });
    this.shadows.bridge(body);
    this.trails.lay(body.id, to);
    const handoffState = body.handoffState(tick, tick - game.ticks(HANDOFF_HISTORY_MS));
    context.room.durable.send(addressOf("server", to), { type: "handoff", handoffState });
    this.tellHome(body, region);
    context.onEvent?.({ type: "handoff", avatar: body.id, to, fast });
  }

  private release(body: Body, to: number | undefined): void {
    this.audiences.remove(body, to);
    this.context.owned.delete(body);
    this.awaited.delete(body);
    this.context.save(body);
  }

  private tellHome({ id: avatar, ownerEpoch, home }: Body, region: number): void {
    this.context.announce(addressOf("proxy", home), { type: "moved", avatar, ownerEpoch, region });
  }
}
