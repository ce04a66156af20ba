/** Whom an attack meets. A victim's client, its proxy and the server all judge by this one flight. */
import type { Point } from "@nearfield/world";
import { canBeHurt, type Profile, type Vitals, weaponOf } from "./avatar.ts";
import { type Attack, Flight } from "./flight.ts";
import type { Game } from "./game.ts";
import { angleTo, distance } from "./geometry.ts";
import { isAlive, POSITION_TOLERANCE_TILES, WALK_TILES_PER_S } from "./motion.ts";
import { BACKDATE_MS, SETTLE_CAP_MS } from "./timeline.ts";
import type { Track } from "./track.ts";

/** Allows for a correction of the victim's position while the attack flies. */
export const THREAT_SLACK_TILES = 1;
/** A late record may have moved an attacker since its attack came. */
export const ORIGIN_SLACK_TILES = 2;
/** How long a server leaves a hit to the victim's proxy, before it applies its own judgement. */
export const EDGE_WAIT_MS = 240;

/** An avatar as a judge holds it. */
export interface Target {
  readonly id: number;
  readonly profile: Pick<Profile, "team" | "classIndex">;
  readonly track: Track;
  readonly vitals: Vitals;
}

/** A quick test that rules out most bystanders: could someone who stands at `at` as it begins walk into the attack? */
export function mayHit(game: Game, attack: Attack, at: Point): boolean {
  const { homing, rangeTiles, speedTilesPerS, hitRadiusTiles } = weaponOf(game, attack);
  const apartTiles = distance(attack, at);
  const walkShare = speedTilesPerS === 0 ? 0 : WALK_TILES_PER_S / speedTilesPerS;
  const nearTiles = hitRadiusTiles + THREAT_SLACK_TILES;
  if (apartTiles > rangeTiles * (1 + walkShare) + nearTiles) return false;
  if (homing || speedTilesPerS <= WALK_TILES_PER_S || apartTiles <= nearTiles) return true;
  const offRadians = Math.acos(Math.cos(angleTo(attack, at) - angleTo(attack, attack.aim)));
  return offRadians <= Math.asin(walkShare) + Math.asin(nearTiles / apartTiles);
}

/** Whether its victim's client is asked for the verdict. */
export function judgedByVictim({ judge }: Attack): boolean {
  return judge === "victim" || judge === "audited";
}

/** Whether `attacker`, whose weapon is ready from `readyTick`, can have made this attack. */
export function isLegal(game: Game, attack: Attack, { profile, track, vitals }: Target, readyTick: number): boolean {
  if (attack.tick < readyTick || (isAlive(vitals.life) && attack.tick < vitals.sinceTick)) return false;
  if (attack.team !== profile.team || attack.classIndex !== profile.classIndex) return false;
  if (!weaponOf(game, attack).mayUse(vitals.state)) return false;
  return distance(attack, track.positionAt(attack.tick)) <= ORIGIN_SLACK_TILES;
}

/**
 * Whether an attack that has just come begins where its attacker's records so far lead. It can be off only by a
 * correction that its proxy had not heard of.
 */
export function isPlaced(game: Game, attack: Attack, track: Track): boolean {
  const offTiles = distance(attack, track.positionAt(attack.tick)) - POSITION_TOLERANCE_TILES;
  return offTiles <= 0 || offTiles <= track.correctedTiles(attack.tick - game.ticks(BACKDATE_MS));
}

/** Attacks that are dated a cooldown apart must also take effect about that far apart, however they are held back. */
export class AttackPace {
  private paceTick = 0;

  /** Returns for how many ticks an attack that comes at `tick` has to wait, or nothing if that is past one cooldown. */
  admit(game: Game, attack: Attack, tick: number): number | undefined {
    const cooldownTicks = game.ticks(weaponOf(game, attack).cooldownMs);
    const comesTick = Math.max(attack.tick, tick);
    const waitTicks = Math.max(0, this.paceTick - game.ticks(SETTLE_CAP_MS) - comesTick);
    if (waitTicks > cooldownTicks) return undefined;
    this.paceTick = Math.max(this.paceTick, comesTick) + cooldownTicks;
    return waitTicks;
  }
}

/**
 * Flies on through `untilTick`, past the `targets` as they stood at each tick. Once the flight is over, at its own
 * `tick`, returns whom it hit. It halts at a tick for which any of them `isUnsure`, given how far the attack misses it.
 */
export function meet<T extends Target>(
  game: Game,
  flight: Flight,
  targets: readonly T[],
  untilTick: number,
  isUnsure?: (target: T, tick: number, gapTiles: number) => boolean,
): T[] | undefined {
  const { attack } = flight;
  while (flight.tick <= untilTick) {
    const { tick } = flight;
    const hits: T[] = [];
    let aimedAt: Point | undefined;
    for (const target of targets) {
      const at = target.track.positionAt(tick);
      if (target.id === attack.target) aimedAt = at;
      if (!flight.threatens(target.id, target.profile.team) || !canBeHurt(game, target.vitals, tick)) continue;
      if (isUnsure?.(target, tick, flight.gapTiles(at))) return undefined;
      if (flight.touches(at)) hits.push(target);
    }
    if (flight.spent || hits.length > 0) {
      const fromOrigin = ({ track }: T): number => distance(track.positionAt(tick), attack);
      return flight.consumable ? hits.sort((a, b) => fromOrigin(a) - fromOrigin(b)).slice(0, 1) : hits;
    }
    flight.advance(aimedAt);
  }
  return undefined;
}

/**
 * Whether an attack, with nobody else in its way, comes within `slackTiles` of hitting at `tick` whoever walked
 * `track`.
 */
export function passesNear(game: Game, attack: Attack, track: Track, tick: number, slackTiles: number): boolean {
  const flight = new Flight(game, attack);
  while (flight.tick < tick && !flight.spent) flight.advance(track.positionAt(flight.tick));
  return flight.tick === tick && flight.touches(track.positionAt(tick), slackTiles);
}
