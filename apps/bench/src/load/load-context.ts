import { type Behaviour, wanderer } from "@nearfield/bots";
import type { Game } from "@nearfield/rules";
import { Watch } from "./watch.ts";

export const USUAL_TURN_MS = 1500;
/** The longest that a wanderer keeps to one heading, in mean times between turns. A new pace needs this to set in. */
export const LONGEST_LEG = 1.75;
/** They set out over this long, so that no side meets them all in one tick with its code still cold. */
const SETTING_OUT_MS = 1500;

/** What the players of one load share. */
export class LoadContext {
  readonly game: Game;
  readonly watch = new Watch();
  turnMs = USUAL_TURN_MS;
  /** Wanderers that have not set out yet wait while this holds. */
  standing = false;
  readonly #observerStride: number;

  /** About `observers` of the players are observers. */
  constructor(game: Game, players: number, observers: number) {
    this.game = game;
    // An odd stride spreads them over the proxies.
    this.#observerStride = Math.floor(players / observers) | 1;
  }

  observes(index: number): boolean {
    return index % this.#observerStride === 0;
  }

  /** The wanderer, at whatever pace the load has now. */
  readonly walk: Behaviour = (setup) => {
    const think = wanderer(1)(setup);
    return (moment) => (this.standing ? Math.random() * SETTING_OUT_MS : think(moment) * this.turnMs);
  };
}
