import type { Address, Case, Errand, FromServer, ProxyToServer } from "@nearfield/protocol";
import {
  ATTACK_LAPSE_MS,
  type Attack,
  attackKey,
  canBeHurt,
  distance,
  FLIGHT_MS,
  Flight,
  mayHit,
} from "@nearfield/rules";
import type { Body } from "./body.ts";
import type { Context } from "./context.ts";
import type { Errands } from "./errands.ts";
import { Quota } from "./quota.ts";

type Attacker = Case<Errand, "strike">["by"];
type Verdict = Case<ProxyToServer, "verdict"> & { readonly from: Address };

/** Long enough for a far proxy to have given the verdict that its client left out. */
const EARLIER_VERDICT_MS = 600;
const VERDICT_LIMIT = 16_384;

interface Launched {
  readonly flight: Flight;
  readonly by: Attacker;
  readonly struck: Set<number>;
  /** Whom it met, once this server has followed it to its end, as its judge or for a victim whose player is away. */
  met: readonly number[] | undefined;
}

/**
 * The attacks that began in this server's regions. One server follows each to its end, so the earliest hit consumes
 * it. What a hit does is for the victim's owner to evaluate (Rokkatan figure 6).
 */
export class Attacks {
  private readonly launched = new Map<number, Launched>();
  private verdicts: Verdict[] = [];
  private readonly quota = new Quota(VERDICT_LIMIT);
  /** The hits that other replicas have told of, oldest first. Their attacks may still be on the way here. */
  private readonly heard = new Map<number, { readonly struck: Set<number>; readonly tick: number }>();
  private readonly context: Context;
  private readonly errands: Errands;

  constructor(context: Context, errands: Errands) {
    this.context = context;
    this.errands = errands;
  }

  /** Whether an attack comes after its flight would have ended. Proxies do not show such a one either. */
  isStale({ tick }: Attack): boolean {
    return tick < this.context.tick - this.context.game.ticks(FLIGHT_MS);
  }

  launch(attack: Attack, by: Attacker): void {
    if (this.isStale(attack)) return;
    const key = attackKey(attack.avatar, attack.id);
    const struck = this.heard.get(key)?.struck ?? new Set<number>();
    this.launched.set(key, { flight: new Flight(this.context.game, attack), by, met: undefined, struck });
  }

  /** The victim may pass to this replica, which must then not strike it again. */
  handleHit({ attacker, id, victim }: Case<FromServer, "hit">): void {
    const key = attackKey(attacker, id);
    const known = this.launched.get(key) ?? this.heard.get(key);
    if (known) known.struck.add(victim);
    else if (this.heard.size < VERDICT_LIMIT)
      this.heard.set(key, { struck: new Set([victim]), tick: this.context.tick });
  }

  handleVerdict(verdict: Verdict): void {
    if (verdict.tick <= this.context.latestTick && this.quota.take(verdict.from)) this.verdicts.push(verdict);
  }

  settle(): void {
    const { game, tick, bodies } = this.context;
    const oldestTick = tick - game.ticks(ATTACK_LAPSE_MS);
    this.verdicts = this.verdicts
      .sort((a, b) => a.tick - b.tick)
      .filter((verdict) => {
        const key = attackKey(verdict.attacker, verdict.id);
        const launched = this.launched.get(key);
        // A verdict can overtake its attack, which has to pass the attacker's owner first.
        if (verdict.tick > tick || !launched) return verdict.tick >= oldestTick;
        const victim = bodies.get(verdict.victim);
        if (!victim || launched.flight.attack.judge === "server" || !this.isTarget(launched, victim, verdict.tick))
          return false;
        if (tick < verdict.tick + game.ticks(EARLIER_VERDICT_MS) && this.hitEarlier(launched, victim, verdict.tick))
          return true;
        this.strike(launched, victim, verdict.tick);
        return false;
      });
    this.quota.recount(this.verdicts);
    for (const [key, heard] of this.heard) {
      if (heard.tick >= oldestTick) break;
      this.heard.delete(key);
    }
    const away = this.launched.size > 0 ? [...bodies.values()].filter(({ vitals }) => vitals.away) : [];
    for (const [key, launched] of this.launched) {
      this.judge(launched, away);
      if (launched.flight.attack.tick < oldestTick) this.launched.delete(key);
    }
  }

  /** A player who owes a verdict may be found to be away at any time while it would still count. */
  private judge(launched: Launched, away: readonly Body[]): void {
    const { flight } = launched;
    const { attack } = flight;
    const own = attack.judge === "server";
    if (own ? launched.met : !away.some(({ track }) => mayHit(attack, track.positionAt(attack.tick)))) return;
    launched.met ??= this.fly(launched, flight, this.context.tick)?.map(({ id }) => id);
    for (const id of launched.met ?? []) {
      const victim = this.context.bodies.get(id);
      if (victim && (own || victim.vitals.away) && this.isTarget(launched, victim, flight.tick))
        this.strike(launched, victim, flight.tick);
    }
  }

  /** Whether a projectile seems to have met someone else first, whose verdict may only be slower in coming. */
  private hitEarlier(launched: Launched, victim: Body, tick: number): boolean {
    if (!launched.flight.consumable) return false;
    const [first] = this.fly(launched, new Flight(this.context.game, launched.flight.attack), tick - 1) ?? [];
    return first !== undefined && first !== victim;
  }

  /** Flies through `untilTick`, past everyone as they stood at each tick. Once it is over, returns whom it hit. */
  private fly(launched: Launched, flight: Flight, untilTick: number): Body[] | undefined {
    const { game, tick, living, bodies } = this.context;
    while (flight.tick <= untilTick) {
      const stretchTiles = (flight.stats.speedTilesPerS * game.tickMs) / 1000;
      const searchTiles = flight.stats.hitRadiusTiles + stretchTiles + (tick - flight.tick + 1) * game.stepTiles;
      const hits = living
        .within(flight, searchTiles)
        .filter(
          (body) => this.isTarget(launched, body, flight.tick) && flight.touches(body.track.positionAt(flight.tick)),
        )
        .sort((a, b) => distance(a, flight.attack) - distance(b, flight.attack));
      if (flight.spent || hits.length > 0) return flight.consumable ? hits.slice(0, 1) : hits;
      flight.advance(bodies.get(flight.attack.target)?.track.positionAt(flight.tick));
    }
    return undefined;
  }

  private isTarget({ flight, struck }: Launched, body: Body, tick: number): boolean {
    if (flight.consumable ? struck.size > 0 : struck.has(body.id)) return false;
    return flight.threatens(body.id, body.profile.team) && canBeHurt(this.context.game, body.vitals, tick);
  }

  private strike({ flight, by, struck }: Launched, victim: Body, tick: number): void {
    struck.add(victim.id);
    // Every replica follows every attack, and each answers for its own avatars.
    if (this.context.members && victim.owner !== this.context.index) return;
    const at = victim.track.positionAt(tick);
    this.errands.route(victim.id, { type: "strike", by, attack: flight.attack, tick, at });
  }
}
