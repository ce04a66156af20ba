import type { Case, ProxyToClient } from "@nearfield/protocol";
import {
  ATTACK_LAPSE_MS,
  type Attack,
  angleTo,
  areEnemies,
  attackKey,
  blowKey,
  canBeHurt,
  distance,
  FLIGHT_MS,
  Flight,
  judgedByVictim,
  judgeOf,
  mayHit,
  meet,
  snap,
  weaponOf,
} from "@nearfield/rules";
import type { Point } from "@nearfield/world";
import type { Context } from "./context.ts";
import type { Predictions } from "./predictions.ts";
import { isSeen, type Seen } from "./sighting.ts";

/** A homing projectile locks on to the enemy nearest to the pointer, within this angle of it. */
const LOCK_RADIANS = Math.PI / 4;

/** This player's attacks, the projectiles in view, and the verdicts on those aimed at this player. */
export class Fights {
  readonly flights = new Map<number, Flight>();
  readyTick = 0;
  /** With the ids of their attacks. A player who changes proxy may be told of one again. */
  private readonly shownHits = new Map<string, number>();
  private readonly watches = new Map<number, Flight>();
  private readonly context: Context;
  private readonly predictions: Predictions;

  constructor(context: Context, predictions: Predictions) {
    this.predictions = predictions;
    this.context = context;
  }

  attack(self: Seen, toward: Point, tick: number): void {
    const { game, authority } = this.context;
    const { classIndex, team } = self.profile;
    const weapon = weaponOf(game, self.profile);
    if (tick < this.readyTick || !self.alive || !weapon.mayUse(self.vitals.state)) return;
    const at = self.track.positionAt(tick);
    const aim = onMap(at, toward, game.map);
    const target = weapon.homing ? this.lockOn(self, at, aim, tick) : 0;
    this.readyTick = tick + game.ticks(weapon.cooldownMs);
    this.context.send({ type: "attack", tick, aim, target });
    const judge = judgeOf(authority, weapon);
    this.handleAttack({ avatar: self.id, id: tick, tick, team, classIndex, ...at, aim, target, judge }, self);
  }

  handleAttack(attack: Attack, self: Seen | undefined): void {
    const { game, sightings } = this.context;
    const key = attackKey(attack.avatar, attack.id);
    const flight = new Flight(game, attack);
    const facing = angleTo(attack, attack.aim);
    if (flight.consumable) this.flights.set(key, flight);
    sightings.get(attack.avatar)?.aim(facing, attack.tick);
    const weapon = flight.weapon.name;
    this.context.emit({ type: "attack", avatar: attack.avatar, weapon, x: flight.x, y: flight.y, facing });

    if (!self || !judgedByVictim(attack) || !flight.threatens(self.id, self.profile.team)) return;
    if (mayHit(game, attack, self.track.positionAt(attack.tick))) this.watches.set(key, new Flight(game, attack));
  }

  handleHit(hit: Case<ProxyToClient, "hit">, tick: number): void {
    this.predictions.handleHit(hit);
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
    for (const blow of this.predictions.tick(tick)) this.handleRevoked({ ...blow, type: "revoked", fatal: false });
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
      const { damage } = flight.weapon.hit(self.vitals.state);
      if (judge === "victim" && this.showHit({ ...blow, type: "hit", damage }, tick))
        this.predictions.wound(self, blow, flight.weapon, tick);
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

  /** A hit that an outage has held up this long changes the victim's predictions, and is not shown. */
  private isOldNews(id: number, tick: number): boolean {
    return id < tick - this.context.game.ticks(2 * ATTACK_LAPSE_MS);
  }

  private lockOn(self: Seen, at: Point, aim: Point, tick: number): number {
    const { game } = this.context;
    let target = 0;
    let bestTiles = Number.POSITIVE_INFINITY;
    for (const other of this.context.sightings.values()) {
      if (!isSeen(other) || other === self || !areEnemies(game, other.profile.team, self.profile.team)) continue;
      const place = other.track.positionAt(tick);
      if (distance(at, place) > weaponOf(game, self.profile).rangeTiles || !canBeHurt(game, other.vitals, tick))
        continue;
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
