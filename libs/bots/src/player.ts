import type { Behaviour } from "./behaviour.ts";
import { collector } from "./collector.ts";
import { fighter } from "./fighter.ts";

/** Plays by the game's rules, whichever they are. */
export const player: Behaviour = (setup) => (setup.game.settings.rules === "battle" ? fighter : collector)(setup);
