import type { Case, Errand, Order } from "@nearfield/protocol";
import { HISTORY_MS } from "@nearfield/rules";
import { Attacks } from "./attacks.ts";
import { Audiences } from "./audiences.ts";
import type { Body } from "./body.ts";
import type { Context } from "./context.ts";
import type { ItemKeeper } from "./item.ts";
import { Items } from "./items.ts";
import { leaseMovement } from "./leases.ts";
import { Lives } from "./lives.ts";
import { settleMovement } from "./movement.ts";
import { Ownership } from "./ownership.ts";
import { follows } from "./record-check.ts";
import { SharedItems } from "./replicated/shared-items.ts";
import { Rivals } from "./rivals.ts";

type Deferred = Case<Errand, "attack" | "drink" | "strike">;

/** A record this late follows an outage, after which a fresh base brings all holders to agree. */
const OUTAGE_MS = 2000;
/** Well past the settling lag and the lead that a proxy allows its clients. */
const AHEAD_LIMIT_MS = 2000;
const SWEEP_EVERY_TICKS = 8;
/** Well within the past that a proxy keeps, and repeats to a successor. */
const SAVE_EVERY_TICKS = 64;

/** Relays motion at once, and settles everything else a tick at a time. */
export class Simulation {
  readonly audiences: Audiences;
  readonly ownership: Ownership;
  readonly items: ItemKeeper;
  /** The same as `items`, in a replicated world. */
  readonly sharedItems: SharedItems | undefined;
  readonly attacks: Attacks;
  readonly lives: Lives;
  private readonly rivals: Rivals;
  private readonly context: Context;
  private deferred: { readonly avatar: number; readonly tick: number; readonly errand: Deferred }[] = [];

  constructor(context: Context) {
    this.context = context;
    this.audiences = new Audiences(context);
    this.ownership = new Ownership(context, this.audiences, {
      errand: (body, errand) => this.accept(body, errand),
      order: (body, order) => this.obey(body, order),
    });
    this.rivals = new Rivals(context, this.audiences);
    this.sharedItems = context.members && new SharedItems(context, this.ownership, context.members);
    this.items = this.sharedItems ?? new Items(context, this.audiences, this.ownership, this.rivals);
    this.attacks = new Attacks(context, this.ownership);
    this.lives = new Lives(context, this.audiences, this.ownership, this.attacks);
  }

  settle(tick: number): void {
    const { context, lives } = this;
    context.tick = tick;
    if (context.startTick === 0) {
      context.startTick = tick;
      this.ownership.takeOver();
    }
    this.locateBodies();
    for (const body of context.owned) if (tick > body.inheritedTick) settleMovement(context, this.audiences, body);
    // Attacks of a tick all begin before any of its hits lands, so two can kill each other.
    this.runDeferred((errand) => errand.type !== "strike");
    this.attacks.settle();
    this.runDeferred((errand) => errand.type === "strike");
    this.items.settle();
    for (const body of context.owned) {
      if (tick <= body.inheritedTick) continue;
      leaseMovement(context, this.audiences, this.rivals, body);
      lives.revive(body);
      if (body.unheard && body.vitals.away) lives.halt(body);
      if ((tick + body.id) % SAVE_EVERY_TICKS === 0) context.save(body);
      this.ownership.follow(body);
    }
    context.members?.mark();
    context.round.settle(tick, context.startTick);
    if (tick % SWEEP_EVERY_TICKS === 0) this.ownership.sweep();
  }

  private locateBodies(): void {
    const { game, tick, bodies, living } = this.context;
    const oldestTick = tick - game.ticks(HISTORY_MS);
    const alive: Body[] = [];
    for (const body of bodies.values()) {
      if (tick > body.expiresTick) {
        this.ownership.shadows.drop(body);
        continue;
      }
      body.track.locate(tick - 1, body.before);
      body.track.locate(tick, body);
      if ((tick + body.id) % 32 === 0) body.track.forgetBefore(oldestTick);
      if (body.alive) alive.push(body);
    }
    living.rebuild(alive);
  }

  private accept(body: Body, errand: Errand): void {
    const { game, tick } = this.context;
    const avatar = body.id;
    if ("proxy" in errand && errand.proxy !== body.home) return;
    switch (errand.type) {
      case "record": {
        const { record: said, delivered } = errand;
        const { track } = body;
        body.unheard = false;
        if (said.epoch > track.newest.epoch || said.life !== body.vitals.life) break;
        const sound = said.tick <= tick + game.ticks(AHEAD_LIMIT_MS) && follows(game, track, said);
        const soundTick = Math.max(track.newest.tick, Math.min(said.tick, tick));
        const record = sound ? said : { ...said, tick: soundTick, ...track.positionAt(soundTick) };
        const added = track.add(record);
        if (added && record.tick < tick) body.jumpedTick = tick;
        if (!sound || (added && record.tick < tick - game.ticks(OUTAGE_MS))) body.needsBase = true;
        if (!sound) this.context.onEvent?.({ type: "unsound", avatar, proxy: errand.proxy });
        // Even a known record: each copy comes with its own list of who has it.
        this.audiences.relay(body, { type: "record", avatar, record }, delivered);
        break;
      }
      case "attack": {
        const { attack, delivered } = errand;
        if (attack.tick > tick + game.ticks(AHEAD_LIMIT_MS)) break;
        if (body.alive) this.audiences.relay(body, { type: "attack", attack }, delivered);
        this.deferred.push({ avatar, tick: attack.tick, errand });
        break;
      }
      case "drink":
      case "strike":
        this.deferred.push({ avatar, tick: Math.min(errand.tick, tick + game.ticks(AHEAD_LIMIT_MS)), errand });
        break;
    }
  }

  private obey(body: Body, order: Order): void {
    if ("number" in order) {
      if (order.number < body.seating) return;
      body.seating = order.number;
      this.context.save(body);
    }
    if (order.type === "away") this.lives.setAway(body, true);
    else if (order.type === "rehome") this.lives.rehome(body, order.proxy);
    else if (order.type === "potion") this.lives.givePotion(body);
    else this.ownership.remove(body);
  }

  private runDeferred(chosen: (errand: Deferred) => boolean): void {
    const { tick } = this.context;
    const all = this.deferred;
    if (all.length === 0) return;
    this.deferred = [];
    for (const entry of all) {
      const { avatar, errand } = entry;
      const body = this.ownership.ownedBody(avatar);
      if (!body) this.ownership.route(avatar, errand);
      else if (entry.tick > tick || tick <= body.inheritedTick || !chosen(errand)) this.deferred.push(entry);
      else if (errand.type === "attack") this.lives.attack(body, errand.attack);
      else if (errand.type === "strike") this.lives.strike(body, errand);
      else this.lives.drink(body);
    }
  }
}
