import { addressOf, type Case, type Comeback, type Errand, EVERYONE, type Letter } from "@nearfield/protocol";
import {
  ATTACK_LAPSE_MS,
  type Attack,
  afterDeath,
  afterDrink,
  CLASSES,
  canBeHurt,
  canDrink,
  distance,
  isLegal,
  LINGER_MS,
  ownerAt,
  RESPAWN_MS,
  STOP,
  spawnPlace,
  type Vitals,
} from "@nearfield/rules";
import type { Point } from "@nearfield/world";
import type { Attacks } from "./attacks.ts";
import type { Audiences } from "./audiences.ts";
import type { Body } from "./body.ts";
import type { Context } from "./context.ts";
import type { Ownership } from "./ownership.ts";

/** A shadow may be a correction behind its avatar. */
const SHADOW_SLACK_TILES = 0.75;
/** Past the records that an avatar's former proxy may still have on their way. */
const UNHEARD_SEQ_SKIP = 32;
/** More than the intents and bases of any avatar. */
const RANKS_PER_TICK = 64;
/** An avatar that has to wait for its first life begins as one of the dead. */
const WAITING_LIFE = 1;

/** An avatar's own affairs, from spawn to death: only its owner acts here. */
export class Lives {
  private readonly context: Context;
  private readonly audiences: Audiences;
  private readonly ownership: Ownership;
  private readonly attacks: Attacks;

  constructor(context: Context, audiences: Audiences, ownership: Ownership, attacks: Attacks) {
    this.context = context;
    this.audiences = audiences;
    this.ownership = ownership;
    this.attacks = attacks;
  }

  spawn({ avatar, home, tenure, profile, comeback }: Case<Letter, "spawn">): void {
    const { game, tick, bodies } = this.context;
    const shadow = bodies.get(avatar);
    if (shadow) {
      // The death may have reached the match room and not this heir.
      if (comeback && shadow.vitals.sinceTick < comeback.sinceTick) {
        const life = shadow.vitals.life + (shadow.alive ? 1 : 2);
        shadow.vitals = { ...shadow.vitals, ...comeback, life };
        shadow.rebase(tick, shadow.track.positionAt(tick), STOP, shadow.track.newest.seq);
      }
      this.ownership.takeOverShadow(shadow, tenure);
      return;
    }
    const { x, y } = spawnPlace(game, avatar, profile.team, 0);
    const waits = comeback !== undefined && tick < comeback.sinceTick + game.ticks(RESPAWN_MS);
    const life = waits ? WAITING_LIFE : 0;
    const health = comeback?.health || CLASSES[profile.className].health;
    const vitals = {
      life,
      sinceTick: waits ? comeback.sinceTick : tick,
      health,
      potions: 0,
      drankTick: 0,
      away: false,
    };
    // An heir that never had the shadow starts the avatar afresh, with a record that outranks all that others hold.
    const rank = tenure === 0 ? 0 : tick * RANKS_PER_TICK;
    const records = [{ seq: rank, epoch: rank, life, tick, x, y, intent: STOP }];
    const region = game.regions.at(x, y);
    this.ownership.open(this.ownership.adopt({ id: avatar, tenure, home, region, profile, vitals, records }));
    if (!waits) this.context.onEvent?.({ type: "spawn", avatar, tick });
  }

  /** Word that is very late finds the avatar up already, and can only pass on the wounds. */
  handleComeback(body: Body, { sinceTick, health }: Comeback): void {
    const { vitals } = body;
    if (vitals.life === WAITING_LIFE) this.setVitals(body, { ...vitals, sinceTick, health });
    else if (vitals.life === WAITING_LIFE + 1 && health < vitals.health) this.setVitals(body, { ...vitals, health });
  }

  /** Brings back the dead when their time is up, and everyone at the start of a round. */
  revive(body: Body): void {
    const { game, tick } = this.context;
    const round = this.context.round.number;
    const fresh = body.round < round;
    if (!fresh && (body.alive || tick < body.vitals.sinceTick + game.ticks(RESPAWN_MS))) return;
    const { life, potions } = body.vitals;
    const nextLife = life + (body.alive ? 2 : 1);
    const health = (!fresh && body.vitals.health) || CLASSES[body.profile.className].health;
    body.round = Math.max(body.round, round);
    body.crossing = undefined;
    this.setVitals(body, { ...body.vitals, life: nextLife, sinceTick: tick, health, potions: fresh ? 0 : potions });
    this.stand(body, spawnPlace(game, body.id, body.profile.team, nextLife));
    this.context.onEvent?.({ type: "spawn", avatar: body.id, tick });
  }

  /** An attack stands only if its actor lived to make it, whatever its client believed. */
  attack(body: Body, attack: Attack): void {
    const { context } = this;
    const { game } = context;
    const { name, team, className } = body.profile;
    if (!body.alive || !isLegal(attack, body, body.readyTick) || attack.tick > context.round.endTick) return;
    if (context.room.swamped || this.attacks.isStale(attack)) return;
    body.readyTick = attack.tick + game.ticks(CLASSES[className].cooldownMs);
    const by = { id: body.id, name, team };
    const server = ownerAt(game, attack.x, attack.y);
    if (context.members) context.send(EVERYONE, { type: "launch", attack, by });
    if (server === context.index) this.attacks.launch(attack, by);
    else context.send(addressOf("server", server), { type: "launch", attack, by });
    context.onEvent?.({ type: "attack", avatar: body.id, id: attack.id, tick: attack.tick });
  }

  strike(body: Body, { by, attack, tick: hitTick, at }: Case<Errand, "strike">): void {
    const { context } = this;
    const { game, tick, round } = context;
    const { id, profile, vitals } = body;
    if (!canBeHurt(game, vitals, hitTick) || profile.team === attack.team || hitTick > round.endTick) return;
    if (attack.tick < tick - game.ticks(ATTACK_LAPSE_MS)) return;
    if (attack.judge === "server" && distance(at, body.track.positionAt(hitTick)) > SHADOW_SLACK_TILES) return;
    const { className } = attack;
    const damage = Math.min(vitals.health, CLASSES[className].damage);
    const fatal = damage === vitals.health;
    this.audiences.relay(body, { type: "hit", attacker: by.id, id: attack.id, victim: id, damage }, []);
    context.onEvent?.({ type: "hit", attacker: by.id, id: attack.id, victim: id, tick, metTick: hitTick, fatal });
    if (!fatal) {
      if (body.leavesTick > 0) body.leavesTick = tick + game.ticks(LINGER_MS);
      this.setVitals(body, { ...vitals, health: vitals.health - damage });
      return;
    }
    const { name, team } = profile;
    this.setVitals(body, afterDeath(vitals, tick));
    this.stand(body, body);
    this.audiences.relay(body, { type: "kill", killer: by, victim: { id, name, team }, className }, []);
    context.tellMatch({ type: "killed", round: round.number, killer: by.id, victim: id, team });
    if (context.members) context.tellMatch({ type: "died", avatar: id, tick });
  }

  drink(body: Body, tick: number): void {
    const { className } = body.profile;
    if (body.vitals.potions === 0 || !canDrink(body.vitals, className)) return;
    this.setVitals(body, afterDrink(body.vitals, className, tick));
    this.context.onEvent?.({ type: "drink", avatar: body.id });
  }

  /** Even past the limit, and even when dead: a pickup that was granted is never lost. */
  givePotion(body: Body): void {
    this.setVitals(body, { ...body.vitals, potions: body.vitals.potions + 1 });
  }

  setAway(body: Body, away: boolean): void {
    if (away !== body.vitals.away) this.setVitals(body, { ...body.vitals, away });
  }

  /** Stops the avatar of a player who has come back through another proxy, so that all holders start afresh. */
  rehome(body: Body, proxy: number): void {
    const { context, audiences } = this;
    this.setAway(body, false);
    if (body.home === proxy) return;
    this.ownership.stopAwaiting(body);
    body.home = proxy;
    body.leaseCheckTick = 0;
    body.repeatsUntilTick = Number.POSITIVE_INFINITY;
    this.halt(body);
    context.sendAll(body.holders, { type: "avatar", snapshot: body.snapshot(context.tick) });
    audiences.update(body);
    audiences.publishLease(body);
  }

  /** Stops an avatar where this server has it, and drops the intents that it may not have heard too. */
  halt(body: Body): void {
    const tick = Math.max(this.context.tick, body.inheritedTick);
    body.rebase(tick, body.track.positionAt(tick), STOP, body.track.newest.seq + UNHEARD_SEQ_SKIP);
    body.unheard = false;
    this.audiences.publishBase(body);
  }

  /** Stops an avatar at `at`, and drops every intent that is known. */
  private stand(body: Body, at: Point): void {
    body.rebase(this.context.tick, at, STOP, body.track.newest.seq);
    this.audiences.publishBase(body);
  }

  private setVitals(body: Body, vitals: Vitals): void {
    body.vitals = vitals;
    this.audiences.publishVitals(body);
  }
}
