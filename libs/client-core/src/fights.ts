import {
  type Attack,
  angleTo,
  attackKey,
  CLASSES,
  canBeHurt,
  distance,
  FLIGHT_MS,
  Flight,
  HitWatch,
  isAlive,
  mayHit,
  snap,
} from "@nearfield/rules";
import type { Point } from "@nearfield/world";
import type { Context } from "./context.ts";
import { isSeen, type Seen } from "./sighting.ts";

/** A bolt locks on to the enemy nearest to the pointer, within this angle of it. */
const LOCK_RADIANS = Math.PI / 4;

/** This player's attacks, the projectiles in view, and the verdicts on those aimed at this player. */
export class Fights {
  readonly flights = new Map<number, Flight>();
  readyTick = 0;
  private readonly watches = new Map<number, HitWatch>();
  private readonly context: Context;

  constructor(context: Context) {
    this.context = context;
  }

  attack(self: Seen, toward: Point, tick: number): void {
    if (tick < this.readyTick || !isAlive(self.track.newest.life)) return;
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

    if (!self || attack.judge === "server" || !flight.threatens(self.id, self.profile.team)) return;
    if (mayHit(attack, self.track.positionAt(attack.tick))) this.watches.set(key, new HitWatch(game, attack));
  }

  handleHit(attacker: number, id: number): void {
    this.flights.delete(attackKey(attacker, id));
  }

  tick(self: Seen | undefined, tick: number): void {
    const oldestTick = tick - this.context.game.ticks(FLIGHT_MS);
    for (const [key, flight] of this.flights) {
      if (flight.attack.tick >= oldestTick) break;
      this.flights.delete(key);
    }
    if (self) this.judge(self, tick);
  }

  judge(self: Seen, tick: number): void {
    for (const [key, watch] of this.watches) {
      const hitTick = watch.judge(self.track, self.vitals, tick);
      const { avatar, id } = watch.flight.attack;
      if (hitTick !== undefined) this.context.send({ type: "verdict", attacker: avatar, id, tick: hitTick });
      if (watch.done) this.watches.delete(key);
    }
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
