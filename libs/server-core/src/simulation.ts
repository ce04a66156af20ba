import type { Case, Order, OwnerCommand } from "@nearfield/protocol";
import { CHECKPOINT_MS, checkpointAt, HISTORY_MS, isPlaced } from "@nearfield/rules";
import { Attacks } from "./attacks.ts";
import { Audiences } from "./audiences.ts";
import type { Body } from "./body.ts";
import type { Context } from "./context.ts";
import { Digests } from "./digests.ts";
import { Evidence } from "./evidence.ts";
import type { ItemKeeper } from "./item-keeper.ts";
import { Items } from "./items.ts";
import { leaseMovement } from "./leases.ts";
import { Leavers } from "./leavers.ts";
import { Lives } from "./lives.ts";
import { settleMovement } from "./movement.ts";
import { OwnerCommands } from "./owner-commands.ts";
import { Ownership } from "./ownership.ts";
import { ProxyClocks } from "./proxy-clocks.ts";
import { acceptRecord } from "./records.ts";
import { SharedItems } from "./replicated/shared-items.ts";
import { Rivals } from "./rivals.ts";
import { Shadows } from "./shadows.ts";
import { Trails } from "./trails.ts";

type Deferred = Case<OwnerCommand, "attack" | "act" | "applyHit">;

/** Well within the past that a proxy keeps, and repeats to a successor. */
const SAVE_EVERY_CHECKPOINTS = 8;

/** Relays motion at once, and settles everything else a tick at a time. */
export class Simulation {
  readonly audiences: Audiences;
  readonly shadows: Shadows;
  readonly ownerCommands: OwnerCommands;
  readonly ownership: Ownership;
  readonly items: ItemKeeper;
  /** The same as `items`, in a replicated world. */
  readonly sharedItems: SharedItems | undefined;
  readonly attacks: Attacks;
  readonly lives: Lives;
  readonly digests: Digests;
  readonly proxyClocks: ProxyClocks;
  private readonly evidence: Evidence;
  private readonly leavers: Leavers;
  private readonly rivals: Rivals;
  private readonly context: Context;
  private deferred: { readonly avatar: number; readonly tick: number; readonly ownerCommand: Deferred }[] = [];

  constructor(context: Context) {
    this.context = context;
    this.audiences = new Audiences(context);
    this.shadows = new Shadows(context);
    const trails = new Trails(context);
    this.ownerCommands = new OwnerCommands(context, this.shadows, trails, {
      ownerCommand: (body, ownerCommand) => this.accept(body, ownerCommand),
      order: (body, order) => this.obey(body, order),
    });
    this.ownership = new Ownership(context, this.audiences, this.shadows, trails, this.ownerCommands);
    this.rivals = new Rivals(context, this.audiences);
    this.sharedItems = context.members && new SharedItems(context, this.ownerCommands, context.members);
    this.items = this.sharedItems ?? new Items(context, this.audiences, this.ownerCommands, this.rivals);
    this.attacks = new Attacks(context, this.ownerCommands);
    this.lives = new Lives(context, this.audiences, this.ownership, this.attacks, this.ownerCommands);
    this.digests = new Digests(context);
    this.proxyClocks = new ProxyClocks(context);
    this.evidence = new Evidence(context);
    this.leavers = new Leavers(context, this.ownership, this.lives);
  }

  settle(tick: number, salt: number): void {
    const { context, lives } = this;
    const checkpoint = tick === checkpointAt(context.game, tick);
    context.tick = tick;
    if (context.startTick === 0) {
      context.startTick = tick;
      this.ownership.takeOver();
    }
    const awake = this.locateBodies(checkpoint);
    for (const body of awake) if (tick > body.inheritedTick) settleMovement(context, this.audiences, body);
    // Attacks of a tick all begin before any of its hits lands, so two can kill each other.
    this.runDeferred((ownerCommand) => ownerCommand.type !== "applyHit");
    this.attacks.settle();
    this.runDeferred((ownerCommand) => ownerCommand.type === "applyHit");
    this.items.settle();
    for (const body of awake) {
      if (tick <= body.inheritedTick || this.leavers.settle(body)) continue;
      lives.revive(body);
      if (body.unheard && body.vitals.away) lives.halt(body);
      this.ownership.follow(body);
    }
    if (checkpoint) this.passCheckpoint(salt);
    context.members?.mark();
    context.round.settle(tick, context.startTick);
  }

  /** Returns those of its own that do not rest. */
  private locateBodies(checkpoint: boolean): Body[] {
    const { tick, bodies, living, resting, index } = this.context;
    const awake: Body[] = [];
    const alive: Body[] = [];
    if (checkpoint) resting.rebuild([]);
    for (const body of bodies.values()) {
      if (body.rests && !checkpoint) continue;
      body.rests = false;
      if (tick > body.expiresTick) {
        this.shadows.drop(body);
        continue;
      }
      body.track.locate(tick - 1, body.before);
      body.track.locate(tick, body);
      if (body.alive) alive.push(body);
      if (body.owner === index) awake.push(body);
    }
    living.rebuild(alive);
    return awake;
  }

  private passCheckpoint(salt: number): void {
    const { context } = this;
    const { game, tick } = context;
    const oldestTick = tick - game.ticks(HISTORY_MS);
    const count = tick / game.ticks(CHECKPOINT_MS);
    const resting: Body[] = [];
    for (const body of context.bodies.values()) {
      const own = body.owner === context.index && tick > body.inheritedTick;
      if (own) leaseMovement(context, this.audiences, this.rivals, body);
      if (body.rests) resting.push(body);
      if ((count + body.id) % SAVE_EVERY_CHECKPOINTS !== 0) continue;
      body.track.forgetBefore(oldestTick);
      if (own) context.save(body);
    }
    context.resting.rebuild(resting);
    this.digests.send(salt);
    this.ownership.sweep();
  }

  private accept(body: Body, ownerCommand: OwnerCommand): void {
    const { context } = this;
    const avatar = body.id;
    if ("proxy" in ownerCommand && ownerCommand.proxy !== body.home) return;
    switch (ownerCommand.type) {
      case "record":
        this.evidence.checkRecord(body, ownerCommand.record);
        acceptRecord(context, this.audiences, body, ownerCommand, this.proxyClocks.earliestTick(body));
        break;
      case "attack":
        this.evidence.checkAttack(body, ownerCommand.attack);
        if (ownerCommand.attack.tick <= context.latestTick) this.acceptAttack(body, ownerCommand);
        break;
      case "act":
      case "applyHit":
        this.deferred.push({ avatar, tick: Math.min(ownerCommand.tick, context.latestTick), ownerCommand });
        break;
    }
  }

  private acceptAttack(body: Body, ownerCommand: Case<OwnerCommand, "attack">): void {
    const { game, tick } = this.context;
    const waitTicks = body.pace.admit(game, ownerCommand.attack, tick);
    if (waitTicks === undefined) return;
    const placed = isPlaced(game, ownerCommand.attack, body.track);
    const attack = placed
      ? ownerCommand.attack
      : { ...ownerCommand.attack, ...body.track.positionAt(ownerCommand.attack.tick) };
    const peers = placed ? ownerCommand.delivered.filter((proxy) => proxy !== body.home) : [];
    // Nobody is hit by what it was never shown, whatever the attacker's proxy says that it has delivered.
    const victims = peers.length > 0 && attack.judge !== "victim" ? this.attacks.threatenedBy(attack) : [];
    const spared = ownerCommand.delivered.filter(
      (proxy) => proxy === body.home || (peers.includes(proxy) && victims.every(({ home }) => home !== proxy)),
    );
    if (body.alive) this.audiences.relay(body, { type: "attack", attack }, spared);
    this.deferred.push({
      avatar: body.id,
      tick: Math.max(attack.tick, tick) + waitTicks,
      ownerCommand: { ...ownerCommand, attack },
    });
  }

  private obey(body: Body, order: Order): void {
    body.wake(this.context.tick);
    if ("number" in order) {
      if (order.number < body.attachCount) return;
      body.attachCount = order.number;
      this.context.save(body);
    }
    if (order.type === "away") this.lives.setAway(body, true);
    else if (order.type === "rehome") this.lives.rehome(body, order.proxy);
    else if (order.type === "award") this.lives.award(body, order.item);
    else if (order.type === "reward") this.lives.reward(body);
    else if (order.type === "comeback") this.lives.handleComeback(body, order.comeback);
    else this.leavers.handleRemove(body);
  }

  private runDeferred(chosen: (ownerCommand: Deferred) => boolean): void {
    const { tick } = this.context;
    const all = this.deferred;
    if (all.length === 0) return;
    this.deferred = [];
    for (const entry of all) {
      const { avatar, ownerCommand } = entry;
      const body = this.context.ownedBody(avatar);
      body?.wake(tick);
      if (!body) this.ownerCommands.route(avatar, ownerCommand);
      else if (entry.tick > tick || tick <= body.inheritedTick || !chosen(ownerCommand)) this.deferred.push(entry);
      else if (ownerCommand.type === "attack") this.lives.attack(body, ownerCommand.attack);
      else if (ownerCommand.type === "applyHit") this.lives.applyHit(body, ownerCommand);
      else this.lives.act(body, ownerCommand.ability, entry.tick);
    }
  }
}
