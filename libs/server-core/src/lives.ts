import {
  addressOf,
  type Case,
  type Comeback,
  type DurableMessage,
  EVERYONE,
  type OwnerCommand,
} from "@nearfield/protocol";
import {
  ATTACK_LAPSE_MS,
  type Attack,
  afterAct,
  afterAwards,
  afterHit,
  canBeHurt,
  distance,
  isLegal,
  LINGER_MS,
  mayAct,
  ownerAt,
  STOP,
  type State,
  spawnPlace,
  threatens,
  type Vitals,
  weaponOf,
} from "@nearfield/rules";
import type { Point } from "@nearfield/world";
import type { Attacks } from "./attacks.ts";
import type { Audiences } from "./audiences.ts";
import type { Body } from "./body.ts";
import type { Context } from "./context.ts";
import type { OwnerCommands } from "./owner-commands.ts";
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
  private readonly ownerCommands: OwnerCommands;

  constructor(
    context: Context,
    audiences: Audiences,
    ownership: Ownership,
    attacks: Attacks,
    ownerCommands: OwnerCommands,
  ) {
    this.ownerCommands = ownerCommands;
    this.context = context;
    this.audiences = audiences;
    this.ownership = ownership;
    this.attacks = attacks;
  }

  spawn({ avatar, home, ownerEpoch, profile, comeback }: Case<DurableMessage, "spawn">): void {
    const { game, tick, bodies } = this.context;
    const shadow = bodies.get(avatar);
    if (shadow) {
      // The death may have reached the match room and not this heir.
      if (comeback && shadow.vitals.sinceTick < comeback.sinceTick) {
        const life = shadow.vitals.life + (shadow.alive ? 1 : 2);
        shadow.vitals = { ...shadow.vitals, ...comeback, life };
        shadow.rebase(tick, shadow.track.positionAt(tick), STOP, shadow.track.newest.seq);
      }
      this.ownership.takeOverShadow(shadow, ownerEpoch);
      return;
    }
    const { x, y } = spawnPlace(game, avatar, profile.team, 0);
    const waits = comeback !== undefined && tick < comeback.sinceTick + game.ticks(game.rules.spawning.respawnMs);
    const life = waits ? WAITING_LIFE : 0;
    const state = game.rules.spawnState(avatar, profile.classIndex, comeback?.state);
    const vitals = {
      life,
      sinceTick: waits ? comeback.sinceTick : tick,
      state,
      actedTick: 0,
      away: false,
    };
    // An heir that never had the shadow starts the avatar afresh, with a record that outranks all that others hold.
    const rank = ownerEpoch === 0 ? 0 : tick * RANKS_PER_TICK;
    const records = [{ seq: rank, epoch: rank, life, tick, x, y, intent: STOP }];
    const region = game.regions.at(x, y);
    this.ownership.open(this.ownership.adopt({ id: avatar, ownerEpoch, home, region, profile, vitals, records }));
    if (!waits) this.context.onEvent?.({ type: "spawn", avatar, tick });
  }

  /** Word that is very late finds the avatar up already, and can only pass on the wounds. */
  handleComeback(body: Body, { sinceTick, state }: Comeback): void {
    const { vitals } = body;
    const { classIndex } = body.profile;
    const { inherit } = this.context.game.rules;
    if (vitals.life === WAITING_LIFE) this.setVitals(body, { ...vitals, sinceTick, state });
    else if (vitals.life === WAITING_LIFE + 1 && inherit)
      this.setState(body, inherit(vitals.state, classIndex, state, classIndex));
  }

  /** Brings back the dead when their time is up, and everyone at the start of a round. */
  revive(body: Body): void {
    const { game, tick } = this.context;
    const round = this.context.round.number;
    const fresh = body.round < round;
    if (!fresh && (body.alive || tick < body.vitals.sinceTick + game.ticks(game.rules.spawning.respawnMs))) return;
    const { life } = body.vitals;
    const nextLife = life + (body.alive ? 2 : 1);
    const state = game.rules.spawnState(body.id, body.profile.classIndex, fresh ? undefined : body.vitals.state);
    body.round = Math.max(body.round, round);
    body.crossing = undefined;
    this.setVitals(body, { ...body.vitals, life: nextLife, sinceTick: tick, state });
    this.stand(body, spawnPlace(game, body.id, body.profile.team, nextLife));
    this.context.onEvent?.({ type: "spawn", avatar: body.id, tick });
  }

  /** An attack stands only if its actor lived to make it, whatever its client believed. */
  attack(body: Body, attack: Attack): void {
    const { context } = this;
    const { game } = context;
    const { name, team } = body.profile;
    if (!body.alive || !isLegal(game, attack, body, body.readyTick) || attack.tick > context.round.endTick) return;
    if (context.room.swamped || this.attacks.isStale(attack)) return;
    body.readyTick = attack.tick + game.ticks(weaponOf(game, attack).cooldownMs);
    const by = { id: body.id, name, team };
    const server = ownerAt(game, attack.x, attack.y);
    if (context.members) context.send(EVERYONE, { type: "launch", attack, by });
    if (server === context.index) this.attacks.launch(attack, by);
    else context.send(addressOf("server", server), { type: "launch", attack, by });
    context.onEvent?.({ type: "attack", avatar: body.id, id: attack.id, tick: attack.tick });
  }

  applyHit(body: Body, { by, attack, tick: hitTick, at }: Case<OwnerCommand, "applyHit">): void {
    const { context } = this;
    const { game, tick, round } = context;
    const { id, profile, vitals } = body;
    if (!canBeHurt(game, vitals, hitTick) || !threatens(game, attack, id, profile.team) || hitTick > round.endTick)
      return;
    if (attack.tick < tick - game.ticks(ATTACK_LAPSE_MS)) return;
    if (attack.judge === "server" && distance(at, body.track.positionAt(hitTick)) > SHADOW_SLACK_TILES) return;
    const { classIndex } = attack;
    const weapon = weaponOf(game, attack);
    const { damage, fatal } = weapon.hit(vitals.state);
    this.audiences.relay(body, { type: "hit", attacker: by.id, id: attack.id, victim: id, damage }, []);
    context.onEvent?.({ type: "hit", attacker: by.id, id: attack.id, victim: id, tick, metTick: hitTick, fatal });
    if (!fatal && body.leavesTick > 0) body.leavesTick = tick + game.ticks(LINGER_MS);
    this.setVitals(body, afterHit(weapon, vitals, tick, fatal));
    if (weapon.reward) this.ownerCommands.give(by.id, { type: "reward" });
    if (weapon.points > 0)
      context.tellMatch({ type: "scored", round: round.number, avatar: by.id, points: weapon.points });
    if (!fatal) return;
    const { name, team } = profile;
    this.stand(body, body);
    this.audiences.relay(body, { type: "kill", killer: by, victim: { id, name, team }, classIndex }, []);
    context.tellMatch({ type: "killed", round: round.number, killer: by.id, killerTeam: by.team, victim: id, team });
    if (context.members)
      context.tellMatch({ type: "died", avatar: id, comeback: { sinceTick: tick, state: body.vitals.state } });
  }

  act(body: Body, ability: number, tick: number): void {
    const { game, onEvent } = this.context;
    if (!mayAct(game, ability, body.vitals, body.profile)) return;
    this.setVitals(body, afterAct(game, ability, body.vitals, body.profile, tick));
    onEvent?.({ type: "act", avatar: body.id, ability: game.rules.abilities[ability]?.name ?? "" });
  }

  /** Even if it no longer wants it, and even when dead: a pickup that was granted is never lost. */
  award(body: Body, item: number): void {
    this.setState(body, afterAwards(this.context.game, body.vitals, [item]).state);
  }

  reward(body: Body): void {
    const { reward } = weaponOf(this.context.game, body.profile);
    if (reward) this.setState(body, reward(body.vitals.state));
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

  private setState(body: Body, state: State): void {
    this.setVitals(body, { ...body.vitals, state });
  }

  private setVitals(body: Body, vitals: Vitals): void {
    body.vitals = vitals;
    this.audiences.publishVitals(body);
  }
}
