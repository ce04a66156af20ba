import { encode, proxyToClient, RateLimit } from "@nearfield/protocol";
import {
  type Attack,
  attackKey,
  CLASSES,
  FLIGHT_MS,
  Flight,
  type Game,
  HitWatch,
  mayHit,
  ownerAt,
  SETTLE_CAP_MS,
  threatens,
} from "@nearfield/rules";
import type { HeldAvatar } from "./held-avatar.ts";
import type { Holdings } from "./holdings.ts";
import type { LocalAvatar } from "./local-avatar.ts";
import type { Session } from "./session.ts";
import type { Uplinks } from "./uplinks.ts";

/** The victim may have judged before it heard of a correction. */
const VERDICT_SLACK_TILES = 0.5;
/** Twice the quickest weapon's rate. Each attack is an event for every viewer, whose link can hold only so many. */
const ATTACKS_PER_S = 2000 / Math.min(...Object.values(CLASSES).map(({ cooldownMs }) => cooldownMs));
const ATTACK_BURST = 12;
/** The avatars of one peer that no server has listed share the allowance of this many. */
const UNCONFIRMED_SHARES = 16;

interface Audit {
  readonly victim: LocalAvatar;
  readonly watch: HitWatch;
}

interface Known {
  readonly attack: Attack;
  audits: Audit[];
  /** The tick of each victim's own verdict, if it was believed. */
  readonly verdicts: Map<number, number | undefined>;
}

/** Shows attacks to their viewers, passes on victims' verdicts, and gives the ones that a victim leaves out. */
export class Hits {
  private readonly known = new Map<number, Known>();
  private readonly rates = new WeakMap<HeldAvatar, RateLimit>();
  private readonly unconfirmedRates = new Map<number, RateLimit>();
  private readonly game: Game;
  private readonly holdings: Holdings;
  private readonly uplinks: Uplinks;

  constructor(game: Game, holdings: Holdings, uplinks: Uplinks) {
    this.game = game;
    this.holdings = holdings;
    this.uplinks = uplinks;
  }

  show(attack: Attack, tick: number): void {
    const key = attackKey(attack.avatar, attack.id);
    const attacker = this.holdings.avatars.get(attack.avatar);
    if (!attacker || this.known.has(key) || Math.abs(tick - attack.tick) > this.game.ticks(FLIGHT_MS)) return;
    if (!this.rateOf(attacker).allow(tick * this.game.tickMs)) return;
    const audits: Audit[] = [];
    this.known.set(key, { attack, audits, verdicts: new Map() });
    const threatened = new Set<Session>();
    for (const viewer of attacker.viewers) {
      const { local: victim, trusted } = viewer;
      if (!victim || !threatens(attack, victim.id, victim.profile.team)) continue;
      if (!mayHit(attack, victim.track.positionAt(attack.tick))) continue;
      threatened.add(viewer);
      if (attack.judge === "audited" || (attack.judge === "victim" && !trusted))
        audits.push({ victim, watch: new HitWatch(this.game, attack) });
    }
    const bytes = encode(proxyToClient, { type: "attack", attack });
    attacker.tellViewers(bytes, (viewer) => threatened.has(viewer), attacker.session);
  }

  handleVerdict(victim: LocalAvatar, attacker: number, id: number, tick: number, nowMs: number): void {
    const known = this.known.get(attackKey(attacker, id));
    if (!known || known.attack.judge === "server" || known.verdicts.has(victim.id)) return;
    // Otherwise a player could shield its team by taking arrows that pass nowhere near it.
    const believed = this.wasNear(known.attack, victim, tick);
    known.verdicts.set(victim.id, believed ? tick : undefined);
    if (believed) this.report(known.attack, victim.id, tick, nowMs);
  }

  audit(tick: number, nowMs: number): void {
    const untilTick = tick - this.game.ticks(SETTLE_CAP_MS);
    const oldestTick = tick - 2 * this.game.ticks(FLIGHT_MS);
    for (const [key, known] of this.known) {
      const { attack, audits } = known;
      if (attack.tick < oldestTick) this.known.delete(key);
      if (audits.length === 0) continue;
      for (const { victim, watch } of audits) {
        const hitTick = watch.judge(victim.track, victim.vitals, untilTick);
        // A verdict for another tick may be one that the server cannot accept, so it does not stand in for this one.
        if (hitTick !== undefined && known.verdicts.get(victim.id) !== hitTick)
          this.report(attack, victim.id, hitTick, nowMs);
      }
      known.audits = audits.filter(({ watch }) => !watch.done);
    }
  }

  private rateOf(attacker: HeldAvatar): RateLimit {
    const { confirmed, home } = attacker;
    let rate = confirmed ? this.rates.get(attacker) : this.unconfirmedRates.get(home);
    if (rate) return rate;
    const shares = confirmed ? 1 : UNCONFIRMED_SHARES;
    rate = new RateLimit(shares * ATTACKS_PER_S, shares * ATTACK_BURST);
    if (confirmed) this.rates.set(attacker, rate);
    else this.unconfirmedRates.set(home, rate);
    return rate;
  }

  private wasNear(attack: Attack, { track }: LocalAvatar, tick: number): boolean {
    const flight = new Flight(this.game, attack);
    while (flight.tick < tick && !flight.spent) flight.advance(track.positionAt(flight.tick));
    return flight.tick === tick && flight.touches(track.positionAt(tick), VERDICT_SLACK_TILES);
  }

  private report({ avatar: attacker, id, x, y }: Attack, victim: number, tick: number, nowMs: number): void {
    this.uplinks.send(ownerAt(this.game, x, y), { type: "verdict", victim, attacker, id, tick }, true, nowMs);
  }
}
