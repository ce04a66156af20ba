import type { Behaviour, PlayedGame } from "@nearfield/bots";
import { InputError } from "@nearfield/world";
import { z } from "zod";
import { limitFaults } from "./check-limits.ts";
import { compile } from "./compile.ts";
import type { GameDefinition, GameView } from "./definition.ts";
import { probe } from "./probe.ts";
import { StateCodec } from "./state-codec.ts";

export interface GameModule<State = unknown> extends PlayedGame {
  readonly view: GameView<State> | undefined;
  /** An avatar's state, as the cores hold it, by the game's own names. */
  stateOf(vitals: { readonly state: readonly number[] }): State;
}

/** A game that the engine can run. Its rules are checked when a world is built from it. */
export function defineGame<State extends object, Class extends string, Tuning = Record<string, never>>(
  definition: GameDefinition<State, Class, Tuning>,
): GameModule<State> {
  const { name, state, bot, view, tuning = z.strictObject({}) } = definition;
  const codec = new StateCodec(state);
  return {
    name,
    bot: bot as Behaviour | undefined,
    view,
    stateOf: (vitals) => codec.unpack(vitals.state),
    rulesFor(numbers) {
      const parsed = tuning.safeParse(numbers);
      if (!parsed.success)
        throw new InputError(
          parsed.error.issues.map(({ path, message }) => `${["tuning", ...path].join(".")}: ${message}`).join("; "),
        );
      const given = definition.rules(parsed.data as Tuning);
      const rules = compile(given, codec);
      const { fault, fingerprint } = probe(given, codec);
      const faults = [...limitFaults(name, Object.keys(state), rules), ...(fault ? [fault] : [])];
      if (faults.length > 0) throw new InputError(`The game "${name}": ${faults.join("; ")}`);
      return { ...rules, fingerprint };
    },
  };
}
