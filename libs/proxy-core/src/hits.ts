/**
 * Shows attacks, and judges those that threaten this proxy's own players. Their hits, abilities and deaths are counted
 * here, in one order that the server then follows, so a death that is shown stands.
 */
import { type Case, encode, type ProxyToProxy, proxyToClient } from "@nearfield/protocol";
import {
  ATTACK_LAPSE_MS,
  type Attack,
  areEnemies,
  attackKey,
  canBeHurt,
  distance,
  FLIGHT_MS,
  Flight,
  isAlive,
  isLegal,
  isPlaced,
  judgedByVictim,
  mayHit,
  meet,
  ownerAt,
  type Profile,
  passesNear,
  SETTLE_CAP_MS,
  sameAttack,
  type Target,
  type Track,
  threatens,
  type Vitals,
  weaponOf,
} from "@nearfield/rules";
import { AttackRates } from "./attack-rates.ts";
import type { Context } from "./context.ts";
import type { HeldAvatar } from "./held-avatar.ts";
import { LAST_MILE_MS, type LocalAvatar, type Locals } from "./local-avatar.ts";
import { pairOf } from "./trust.ts";
import type { Verdicts } from "./verdicts.ts";

/** The victim may have judged before it heard of a correction. */
const VERDICT_SLACK_TILES = 0.5;
/** Past an attack's range: where avatars lately stood, and where they may walk while it flies. */
const SEARCH_TILES = 8;
/** The longest that a verdict waits to hear of someone else who may have been in the way. */
const BYSTANDER_MS = 160;
/** Past a weapon's range: its radius, and how far two can walk before this proxy hears of it. */
const UNHEARD_TILES = 3;

/**
 * An avatar as this proxy judges it: its own players by all that they have said, and not only what viewers may know.
 */
class Mark implements Target {
  readonly id: number;
  readonly held: HeldAvatar;
  readonly profile: Profile;

  private readonly locals: Locals;

  constructor(held: HeldAvatar, locals: Locals) {
    this.locals = locals;
    this.id = held.id;
    this.held = held;
    this.profile = held.profile as Profile;
  }

  get local(): LocalAvatar | undefined {
    return this.locals.get(this.id);
  }

  get track(): Track {
    return (this.local ?? this.held).track;
  }

  get vitals(): Vitals {
    return this.held.vitals as Vitals;
  }
}

interface Known {
  readonly attack: Attack;
  readonly attacker: HeldAvatar;
  /** It passed the checks, so its hits may be shown before the server has judged it. */
  readonly sound: boolean;
  readonly marks: readonly Mark[];
}

interface Watch extends Known {
  readonly flight: Flight;
}

export class Hits {
  private readonly context: Context;
  private readonly verdicts: Verdicts;
  private readonly locals: Locals;
  private readonly known = new Map<number, Known>();
  private readonly rates: AttackRates;
  private watches: Watch[] = [];

  constructor(context: Context, verdicts: Verdicts, locals: Locals) {
    this.verdicts = verdicts;
    this.locals = locals;
    this.context = context;
    this.rates = new AttackRates(context.game);
  }

  /** The server's copy of an attack replaces a different one from a peer. */
  show(attack: Attack, fromServer = false): void {
    const { game, holdings, tick, nowMs } = this.context;
    const key = attackKey(attack.avatar, attack.id);
    const attacker = holdings.avatars.get(attack.avatar);
    const known = this.known.get(key)?.attack;
    if (known && (!fromServer || sameAttack(known, attack))) return;
    if (!attacker || Math.abs(tick - attack.tick) > game.ticks(FLIGHT_MS)) return;
    if (!this.rates.allow(attacker, nowMs)) return;
    const marks = holdings.shown
      .within(attack, weaponOf(game, attack).rangeTiles + SEARCH_TILES)
      .filter(({ id, profile }) => profile && threatens(game, attack, id, profile.team))
      .map((held) => new Mark(held, this.locals))
      .filter(({ track }) => mayHit(game, attack, track.positionAt(attack.tick)));
    const bytes = encode(proxyToClient, { type: "attack", attack });
    attacker.tellViewers(bytes, ({ own }) => marks.some(({ id }) => id === own?.id), attacker.session);

    const sound = this.isSound(attack, attacker);
    this.known.set(key, { attack, attacker, sound, marks });
    if (attack.judge === "server") return;
    const flight = new Flight(game, attack);
    // The wait for the victim's proxy would be a round trip, where a projectile's flight hides it.
    const predicts = sound && !flight.consumable && attack.judge === "edge" && attacker.session !== undefined;
    for (const group of flight.consumable ? [marks] : marks.map((mark) => [mark])) {
      const watch = { attack, attacker, sound, flight, marks: group };
      if ((predicts || group.some((mark) => this.audits(attack, mark))) && !this.follow(watch))
        this.watches.push(watch);
    }
  }

  /** A victim's client says that it was hit. */
  handleVerdict(victim: LocalAvatar, attackerId: number, id: number, tick: number): void {
    const { game } = this.context;
    const known = this.known.get(attackKey(attackerId, id));
    if (!known || !judgedByVictim(known.attack) || !this.wasNear(known.attack, victim, tick)) return;
    const flight = new Flight(game, known.attack);
    const [first] = (flight.consumable && meet(game, flight, known.marks, tick)) || [];
    if (!first || first.id === victim.id) this.land(known, victim, tick);
  }

  /** A peer speaks only for the avatars whose home it is. */
  handlePeerVerdict(peer: number, verdict: Case<ProxyToProxy, "hit" | "act">): void {
    const { holdings, latestTick } = this.context;
    const avatar = holdings.avatars.get(verdict.type === "hit" ? verdict.victim : verdict.avatar);
    const actor = verdict.type === "hit" ? holdings.avatars.get(verdict.attacker) : avatar;
    if (avatar?.home !== peer || avatar.session || avatar.vitals?.life !== verdict.life) return;
    if (!actor?.profile || !this.believes(actor, avatar)) return;
    if (verdict.type === "act") this.verdicts.showAct(avatar, verdict.ability, verdict.tick);
    else if (actor !== avatar && areEnemies(this.context.game, actor.profile.team, avatar.profile?.team ?? 0))
      this.verdicts.showHit(
        actor,
        avatar,
        verdict.id,
        Math.min(verdict.tick, latestTick),
        verdict.fatal ? "fatal" : "hit",
      );
  }

  advance(tick: number): void {
    const oldestTick = tick - this.context.game.ticks(ATTACK_LAPSE_MS);
    for (const [key, { attack }] of this.known) {
      if (attack.tick >= oldestTick) break;
      this.known.delete(key);
    }
    if (this.watches.length > 0) this.watches = this.watches.filter((watch) => !this.follow(watch));
  }

  private believes(attacker: HeldAvatar, victim: HeldAvatar): boolean {
    return this.context.trust.believes(pairOf(attacker.home, victim.home), this.context.nowMs);
  }

  /** Otherwise a player could shield its team by taking projectiles that pass nowhere near it. */
  private wasNear(attack: Attack, { id, profile, track }: LocalAvatar, tick: number): boolean {
    const { game } = this.context;
    return threatens(game, attack, id, profile.team) && passesNear(game, attack, track, tick, VERDICT_SLACK_TILES);
  }

  /** It makes the checks that the server will make, so that a peer can show nobody more than legal attacks do. */
  private isSound(attack: Attack, attacker: HeldAvatar): boolean {
    const { game, endTick, latestTick } = this.context;
    if (!attacker.confirmed || attack.tick > Math.min(endTick, latestTick)) return false;
    const mark = new Mark(attacker, this.locals);
    const { life, sinceTick } = mark.vitals;
    // Word of its death may have overtaken its last blow.
    if (!isAlive(life) && attack.tick > sinceTick) return false;
    if (!isLegal(game, attack, mark, attacker.readyTick) || !isPlaced(game, attack, mark.track)) return false;
    attacker.readyTick = attack.tick + game.ticks(weaponOf(game, attack).cooldownMs);
    return attacker.pace.admit(game, attack, this.context.tick) === 0;
  }

  /** Whether this proxy gives the verdict, at once or where the victim's client leaves it out. */
  private audits({ judge }: Attack, { local }: Mark): boolean {
    return local !== undefined && (judge !== "victim" || !local.session.trusted);
  }

  /** Returns whether the attack is over. */
  private follow(watch: Watch): boolean {
    const { attack, attacker, sound, flight, marks } = watch;
    const { game, tick } = this.context;
    // A blow lands as its tick begins, and where everyone then stands is known a tick before.
    const presentTick = flight.consumable ? tick : tick + 1;
    const untilTick = attack.judge === "edge" ? presentTick : tick - game.ticks(SETTLE_CAP_MS);
    const hits = meet(game, flight, marks, untilTick, (mark, atTick, gapTiles) => {
      const unheardTicks = atTick - this.heardTick(mark, flight.consumable);
      return Math.abs(gapTiles) < unheardTicks * game.stepTiles;
    });
    for (const mark of hits ?? []) {
      if (mark.local) {
        if (this.audits(attack, mark)) this.land(watch, mark.local, flight.tick);
      } else if (sound && !flight.consumable && this.believes(attacker, mark.held) && this.livesToBeHit(mark, attack))
        this.verdicts.showHit(attacker, mark.held, attack.id, flight.tick, "predicted");
    }
    return hits !== undefined;
  }

  /** The attacker's proxy shows a blow only if one more, which it may not have heard of, cannot have killed first. */
  private livesToBeHit({ held, profile, vitals }: Mark, attack: Attack): boolean {
    const { game, holdings } = this.context;
    const { state, fatal } = weaponOf(game, attack).hit(vitals.state);
    if (!fatal && game.weapons.every((weapon) => !weapon.hit(state).fatal)) return true;
    const mayStrike = (other: HeldAvatar): boolean =>
      other.id !== attack.avatar &&
      other !== held &&
      other.profile !== undefined &&
      areEnemies(game, other.profile.team, profile.team) &&
      distance(other, held) <= weaponOf(game, other.profile).rangeTiles + UNHEARD_TILES;
    const rangeTiles = Math.max(...game.weapons.map((weapon) => weapon.rangeTiles));
    return !holdings.shown.within(held, rangeTiles + UNHEARD_TILES).some(mayStrike);
  }

  private heardTick({ held, local }: Mark, inTheWay: boolean): number {
    if (local) return local.heardTick;
    const delayMs = this.context.peers.roundTripMs(held.home) / 2 + LAST_MILE_MS;
    return this.context.heardTick(Math.min(inTheWay ? BYSTANDER_MS : SETTLE_CAP_MS, delayMs));
  }

  private land({ attack, attacker, sound }: Known, victim: LocalAvatar, metTick: number): void {
    const { game, uplinks, nowMs, endTick } = this.context;
    const { life, state } = victim.vitals;
    const blow = { attacker: attacker.id, id: attack.id, victim: victim.id };
    if (this.verdicts.isTold(blow) || !canBeHurt(game, victim.vitals, metTick) || metTick > endTick) return;
    const { fatal } = weaponOf(game, attack).hit(state);
    const tick = victim.ledger.dateHit(metTick, fatal);
    const verdict = { type: "verdict", victim: victim.id, attack, tick: metTick, countedTick: tick } as const;
    const server = ownerAt(game, attack.x, attack.y);
    uplinks.send(server, verdict, true, nowMs);
    if (!sound || !uplinks.isConnected(server) || !this.believes(attacker, victim.held)) return;
    victim.multicast({ ...blow, type: "hit", life, tick, fatal }, tick);
    this.verdicts.showHit(attacker, victim.held, attack.id, tick, fatal ? "fatal" : "hit");
    if (fatal) victim.halt();
  }
}
