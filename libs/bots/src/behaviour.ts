import type { Controls, Scene, SceneSelf } from "@nearfield/client-core";
import type { Standings } from "@nearfield/protocol";
import type { Game, RulesSource } from "@nearfield/rules";

/** All that a bot knows when it thinks: what a person's page would show. */
export interface Moment<State = unknown> {
  readonly scene: Scene<State>;
  readonly self: SceneSelf<State>;
  readonly standings: Standings;
  readonly nowMs: number;
  /** The match clock, which all players share. */
  readonly matchMs: number;
}

export interface BotSetup {
  readonly game: Game;
  readonly index: number;
  readonly controls: Controls;
  /** Seeded, in [0, 1). */
  readonly random: () => number;
}

/** Makes one bot's mind. The mind acts through `controls`, and returns how many ms to wait before it thinks again. */
export type Behaviour<State = unknown> = (setup: BotSetup) => (moment: Moment<State>) => number;

/** A game, with the mind that plays it. */
export interface PlayedGame extends RulesSource {
  readonly bot?: Behaviour | undefined;
}
