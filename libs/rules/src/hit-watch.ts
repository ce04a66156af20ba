import { canBeHurt, type Vitals } from "./avatar.ts";
import { type Attack, Flight } from "./flight.ts";
import type { Game } from "./game.ts";
import type { Cursor } from "./geometry.ts";
import type { Track } from "./track.ts";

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
