import type { Point } from "@nearfield/world";
import { canBeHurt, type Vitals } from "./avatar.ts";
import { CLASSES } from "./classes.ts";
import { type Attack, Flight } from "./flight.ts";
import type { Game } from "./game.ts";
import { angleTo, type Cursor, distance } from "./geometry.ts";
import { WALK_TILES_PER_S } from "./motion.ts";
import type { Track } from "./track.ts";

/** Allows for a correction of the victim's position while the attack flies. */
export const WATCH_SLACK_TILES = 1;

/** A quick test that rules out most bystanders: could someone who stands at `at` as it begins walk into the attack? */
export function mayHit(attack: Attack, at: Point): boolean {
  const { weapon, rangeTiles, speedTilesPerS, hitRadiusTiles } = CLASSES[attack.className];
  const apartTiles = distance(attack, at);
  const walkShare = weapon === "sword" ? 0 : WALK_TILES_PER_S / speedTilesPerS;
  const nearTiles = hitRadiusTiles + WATCH_SLACK_TILES;
  if (apartTiles > rangeTiles * (1 + walkShare) + nearTiles) return false;
  if (weapon !== "arrow" || apartTiles <= nearTiles) return true;
  const offRadians = Math.acos(Math.cos(angleTo(attack, at) - angleTo(attack, attack.aim)));
  return offRadians <= Math.asin(walkShare) + Math.asin(nearTiles / apartTiles);
}

const victim: Cursor = { x: 0.5, y: 0.5 };

/** Follows one attack against one avatar, at the attack's own ticks: a victim's verdict, and its proxy's audit. */
export class HitWatch {
  readonly flight: Flight;
  done = false;
  private readonly game: Game;

  constructor(game: Game, attack: Attack) {
    this.game = game;
    this.flight = new Flight(game, attack);
  }

  /** Judges the ticks through `untilTick` that were not judged yet, and returns the one of a hit. */
  judge(track: Track, vitals: Vitals, untilTick: number): number | undefined {
    const { flight } = this;
    while (!this.done && flight.tick <= untilTick) {
      track.locate(flight.tick, victim);
      const hit = flight.touches(victim) && canBeHurt(this.game, vitals, flight.tick);
      this.done = hit || flight.spent;
      if (hit) return flight.tick;
      if (!this.done) flight.advance(victim);
    }
    return undefined;
  }
}
