import type { Controls, Scene, SceneSelf } from "@nearfield/client-core";
import type { Standings } from "@nearfield/protocol";
import type { Game } from "@nearfield/rules";

/** All that a bot knows when it thinks: what a person's page would show. */
export interface Moment {
  readonly scene: Scene;
  readonly self: SceneSelf;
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
export type Behaviour = (setup: BotSetup) => (moment: Moment) => number;
