import type { Case, ProxyToClient } from "@nearfield/protocol";
import {
  ATTACK_LAPSE_MS,
  type Attack,
  angleTo,
  attackKey,
  blowKey,
  CLASSES,
  canBeHurt,
  distance,
  FLIGHT_MS,
  Flight,
  judgedByVictim,
  mayHit,
  meet,
  snap,
} from "@nearfield/rules";
import type { Point } from "@nearfield/world";
import type { Context } from "./context.ts";
import type { Health } from "./health.ts";
import { isSeen, type Seen } from "./sighting.ts";

/** A bolt locks on to the enemy nearest to the pointer, within this angle of it. */
const LOCK_RADIANS = Math.PI / 4;

/** This player's attacks, the projectiles in view, and the verdicts on those aimed at this player. */
export class Fights {
  readonly flights = new Map<number, Flight>();
  readyTick = 0;
  /** With the ids of their attacks. A player who changes proxy may be told of one again. */
  private readonly shownHits = new Map<string, number>();
  private readonly watches = new Map<number, Flight>();
  private readonly context: Context;
  private readonly health: Health;

  constructor(context: Context, health: Health) {
    this.health = health;
    this.context = context;
  }

  attack(self: Seen, toward: Point, tick: number): void {
    if (tick < this.readyTick || !self.alive) return;
    const { game, authority } = this.context;
    const { className, team } = self.profile;
    const { weapon, cooldownMs } = CLASSES[className];
    const at = self.track.positionAt(tick);
    const aim = onMap(at, toward, game.map);
    const target = weapon === "bolt" ? this.lockOn(self, at, aim, tick) : 0;
    this.readyTick = tick + game.ticks(cooldownMs);
    this.context.send({ type: "attack", tick, aim, target });
    const judge = authority[weapon];
    this.handleAttack({ avatar: self.id, id: tick, tick, team, className, ...at, aim, target, judge }, self);
  }

  handleAttack(attack: Attack, self: Seen | undefined): void {
    const { game, sightings } = this.context;
    const key = attackKey(attack.avatar, attack.id);
    const flight = new Flight(game, attack);
    const facing = angleTo(attack, attack.aim);
    if (flight.consumable) this.flights.set(key, flight);
    sightings.get(attack.avatar)?.aim(facing, attack.tick);
    const { weapon } = flight.stats;
    this.context.emit({ type: "attack", avatar: attack.avatar, weapon, x: flight.x, y: flight.y, facing });

    if (!self || !judgedByVictim(attack) || !flight.threatens(self.id, self.profile.team)) return;
    if (mayHit(attack, self.track.positionAt(attack.tick))) this.watches.set(key, new Flight(game, attack));
  }

  handleHit(hit: Case<ProxyToClient, "hit">, tick: number): void {
    this.health.handleHit(hit);
    this.showHit(hit, tick);
  }

  handleRevoked(revoked: Case<ProxyToClient, "revoked">): void {
    if (revoked.fatal || this.shownHits.delete(blowKey(revoked))) this.context.emit(revoked);
  }

  tick(self: Seen | undefined, tick: number): void {
    const oldestTick = tick - this.context.game.ticks(FLIGHT_MS);
    for (const [key, flight] of this.flights) {
      if (flight.attack.tick >= oldestTick) break;
      this.flights.delete(key);
    }
    for (const blow of this.health.tick(tick)) this.handleRevoked({ ...blow, type: "revoked", fatal: false });
    for (const [key, id] of this.shownHits) {
      if (!this.isOldNews(id, tick)) break;
      this.shownHits.delete(key);
    }
    if (self) this.judge(self, tick);
  }

  judge(self: Seen, tick: number): void {
    for (const [key, flight] of this.watches) {
      const hits = meet(this.context.game, flight, [self], tick);
      const { avatar, id, judge } = flight.attack;
      if (hits) this.watches.delete(key);
      if (!hits?.length) continue;
      this.context.send({ type: "verdict", attacker: avatar, id, tick: flight.tick });
      const blow = { attacker: avatar, id, victim: self.id };
      const damage = Math.min(self.vitals.health, flight.stats.damage);
      if (judge === "victim" && this.showHit({ ...blow, type: "hit", damage }, tick))
        this.health.wound(self, blow, damage, tick);
    }
  }

  /** Returns whether it was news. */
  private showHit(hit: Case<ProxyToClient, "hit">, tick: number): boolean {
    this.flights.delete(attackKey(hit.attacker, hit.id));
    if (this.shownHits.has(blowKey(hit)) || this.isOldNews(hit.id, tick)) return false;
    this.shownHits.set(blowKey(hit), hit.id);
    this.context.emit(hit);
    return true;
  }

  /** A hit that an outage has held up this long changes the victim's health, and is not shown. */
  private isOldNews(id: number, tick: number): boolean {
    return id < tick - this.context.game.ticks(2 * ATTACK_LAPSE_MS);
  }

  private lockOn(self: Seen, at: Point, aim: Point, tick: number): number {
    let target = 0;
    let bestTiles = Number.POSITIVE_INFINITY;
    for (const other of this.context.sightings.values()) {
      if (!isSeen(other) || other.profile.team === self.profile.team) continue;
      const place = other.track.positionAt(tick);
      if (distance(at, place) > CLASSES.mage.rangeTiles || !canBeHurt(this.context.game, other.vitals, tick)) continue;
      if (Math.cos(angleTo(at, place) - angleTo(at, aim)) < Math.cos(LOCK_RADIANS)) continue;
      if (distance(aim, place) < bestTiles) {
        bestTiles = distance(aim, place);
        target = other.id;
      }
    }
    return target;
  }
}

/** The wire has no place outside the map, so an aim past the edge is pulled in along its own line. */
function onMap(from: Point, aim: Point, map: { width: number; height: number }): Point {
  const shareWithin = (start: number, end: number, size: number): number =>
    end < 0 ? start / (start - end) : end > size ? (size - start) / (end - start) : 1;
  const share = Math.min(shareWithin(from.x, aim.x, map.width), shareWithin(from.y, aim.y, map.height));
  return { x: snap(from.x + (aim.x - from.x) * share), y: snap(from.y + (aim.y - from.y) * share) };
}
