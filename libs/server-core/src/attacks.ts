import type { Address, Case, FromServer, OwnerCommand, ProxyToServer } from "@nearfield/protocol";
import {
  ATTACK_LAPSE_MS,
  type Attack,
  attackKey,
  canBeHurt,
  EDGE_WAIT_MS,
  FLIGHT_MS,
  Flight,
  judgedByVictim,
  mayHit,
  meet,
  passesNear,
  SETTLE_CAP_MS,
  sameAttack,
  threatens,
  weaponOf,
} from "@nearfield/rules";
import { distance } from "@nearfield/world";
import type { Body } from "./body.ts";
import type { Context } from "./context.ts";
import type { OwnerCommands } from "./owner-commands.ts";
import { Quota } from "./quota.ts";

type Attacker = Case<OwnerCommand, "applyHit">["by"];
type Verdict = Case<ProxyToServer, "verdict"> & { readonly from: Address };

/**
 * A verdict harms only its proxy's own player, so a proxy's is believed up to this far out of range, and a client's
 * up to this far from the flight. A correction can have moved that player since, and a homing flight with it.
 */
const BELIEVED_TILES = 2;
/**
 * A projectile is spent on a victim whose proxy says so, if it passes at least this near by the server's own records.
 */
const SPENT_TILES = 0.3;
/** Past an attack's range: how far an avatar can walk while it flies, or while it is on its way here. */
const SEARCH_TILES = 10;
const VERDICT_LIMIT = 16_384;

interface Launched {
  readonly flight: Flight;
  readonly by: Attacker;
  readonly struck: Set<number>;
  /** Those who could be in its way. */
  readonly near: readonly number[];
  /** Once this server has followed it to its end: whom it met, and has yet to hurt. */
  met: readonly number[] | undefined;
  /** When a projectile was spent on a victim by that one's verdict. */
  spentTick: number;
}

/**
 * The attacks that began in this server's regions. One server follows each to its end, and applies the hits that the
 * victims' proxies declare or leave out. What a hit does is for the victim's owner to evaluate (Rokkatan figure 6).
 */
export class Attacks {
  private readonly launched = new Map<number, Launched>();
  private verdicts: Verdict[] = [];
  private readonly quota = new Quota(VERDICT_LIMIT);
  /** The hits that other replicas have told of, oldest first. Their attacks may still be on the way here. */
  private readonly heard = new Map<number, { readonly struck: Set<number>; readonly tick: number }>();
  private readonly context: Context;
  private readonly ownerCommands: OwnerCommands;

  constructor(context: Context, ownerCommands: OwnerCommands) {
    this.context = context;
    this.ownerCommands = ownerCommands;
  }

  /** Whether an attack comes after its flight would have ended. Proxies do not show such a one either. */
  isStale({ tick }: Attack): boolean {
    return tick < this.context.tick - this.context.game.ticks(FLIGHT_MS);
  }

  threatenedBy(attack: Attack): Body[] {
    const { game } = this.context;
    return this.context
      .around(attack, weaponOf(game, attack).rangeTiles + SEARCH_TILES)
      .filter(
        ({ id, profile, track }) =>
          threatens(game, attack, id, profile.team) && mayHit(game, attack, track.positionAt(attack.tick)),
      );
  }

  launch(attack: Attack, by: Attacker): void {
    if (this.isStale(attack)) return;
    const key = attackKey(attack.avatar, attack.id);
    const struck = this.heard.get(key)?.struck ?? new Set<number>();
    const flight = new Flight(this.context.game, attack);
    const near = this.threatenedBy(attack).map(({ id }) => id);
    this.launched.set(key, { flight, by, near, met: undefined, spentTick: Number.POSITIVE_INFINITY, struck });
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
    const { tick, countedTick } = verdict;
    if (Math.max(tick, countedTick) <= this.context.latestTick && this.quota.take(verdict.from))
      this.verdicts.push(verdict);
  }

  settle(): void {
    const { game, tick } = this.context;
    const oldestTick = tick - game.ticks(ATTACK_LAPSE_MS);
    this.verdicts = this.verdicts.filter((verdict) => {
      const launched = this.launched.get(attackKey(verdict.attack.avatar, verdict.attack.id));
      // A verdict can overtake its attack, which has to pass the attacker's owner first.
      if (!launched || Math.max(verdict.tick, verdict.countedTick) > tick) return verdict.tick >= oldestTick;
      this.apply(launched, verdict);
      return false;
    });
    this.quota.recount(this.verdicts);
    for (const [key, heard] of this.heard) {
      if (heard.tick >= oldestTick) break;
      this.heard.delete(key);
    }
    for (const [key, launched] of this.launched) {
      if (launched.met?.length !== 0) this.judge(launched);
      if (launched.flight.attack.tick < oldestTick) this.launched.delete(key);
    }
  }

  private apply(launched: Launched, { victim: id, tick, attack: judged }: Verdict): void {
    const { game, bodies } = this.context;
    const { flight, struck } = launched;
    const { attack } = flight;
    const victim = bodies.get(id);
    if (!victim || attack.judge === "server" || struck.has(id) || !flight.threatens(id, victim.profile.team)) return;
    // The attacker's proxy may have shown the victim's proxy a better attack than it told this server of.
    if (!sameAttack(attack, judged)) return;
    const reachTiles = flight.weapon.rangeTiles + flight.weapon.hitRadiusTiles + BELIEVED_TILES;
    if (tick < attack.tick || distance(attack, victim.track.positionAt(tick)) > reachTiles) return;
    if (!canBeHurt(game, victim.vitals, tick)) return;
    if (judgedByVictim(attack) && !passesNear(game, attack, victim.track, tick, BELIEVED_TILES)) return;
    if (flight.consumable && passesNear(game, attack, victim.track, tick, SPENT_TILES))
      launched.spentTick = Math.min(launched.spentTick, tick);
    this.applyHit(launched, victim, tick);
  }

  private judge(launched: Launched): void {
    const { game, tick, bodies } = this.context;
    const { flight, struck } = launched;
    const { judge } = flight.attack;
    launched.met ??= meet(
      game,
      flight,
      launched.near.flatMap((id) => bodies.get(id) ?? []),
      tick,
    )?.map(({ id }) => id);
    launched.met &&= launched.met.filter((id) => {
      const victim = bodies.get(id);
      if (!victim || struck.has(id) || launched.spentTick <= flight.tick + 1) return false;
      const waitTicks = game.ticks(EDGE_WAIT_MS + (judge === "audited" ? SETTLE_CAP_MS : 0));
      // A player who owes a verdict may be found to be away at any time while it would still count.
      const unjudged = judge === "server" || victim.vitals.away || this.context.isBlamed(victim.home);
      const due = unjudged || (judge !== "victim" && tick >= flight.tick + waitTicks);
      if (due) this.applyHit(launched, victim, flight.tick);
      return !due;
    });
  }

  private applyHit({ flight, by, struck }: Launched, victim: Body, tick: number): void {
    struck.add(victim.id);
    // Every replica follows every attack, and each answers for its own avatars.
    if (this.context.members && victim.owner !== this.context.index) return;
    const at = victim.track.positionAt(tick);
    this.ownerCommands.route(victim.id, { type: "applyHit", by, attack: flight.attack, tick, at });
  }
}
