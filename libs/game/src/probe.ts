/**
 * Plays a game's functions against each other on the states that they can reach. A mistake is then named at the start,
 * and not found later as holders that disagree.
 */

import { hashInts } from "@nearfield/world";
import type { GameRules } from "./definition.ts";
import type { StateCodec } from "./state-codec.ts";

/** Enough for several hits and items in every order, and quick. */
const STATES_PER_CLASS = 64;
const AVATARS = [1, 2, 3, 4];

type Step<State> = readonly [
  name: string,
  call: (state: State) => unknown,
  stateOf: (result: never) => State | undefined,
];

class Fault extends Error {}

function stepsOf<State, Class extends string>(rules: GameRules<State, Class>, className: Class): Step<State>[] {
  const same = (state: State | undefined): State | undefined => state;
  const steps: Step<State>[] = [];
  for (const [name, { weapon }] of Object.entries<GameRules<State, Class>["classes"][Class]>(rules.classes)) {
    if (!weapon) continue;
    steps.push([`classes.${name}.weapon.hit`, weapon.hit, (wound: { state: State }) => wound?.state ?? ({} as State)]);
    if (name !== className) continue;
    const { mayUse = () => true, reward = same } = weapon;
    steps.push([`classes.${name}.weapon`, (state) => (mayUse(state) ? (reward(state) ?? {}) : undefined), same]);
  }
  for (const [name, { mayUse, apply }] of Object.entries(rules.abilities ?? {}))
    steps.push([
      `abilities.${name}`,
      (state) => (mayUse(state, className) ? (apply(state, className) ?? {}) : undefined),
      same,
    ]);
  for (const [name, { wants = () => true, award = same }] of Object.entries(rules.items ?? {}))
    steps.push([`items.${name}`, (state) => (wants(state) ? (award(state) ?? {}) : undefined), same]);
  steps.push(["spawn", (last) => rules.spawn({ avatar: 1, className, last }) ?? {}, same]);
  const { inherit } = rules;
  if (inherit) steps.push(["inherit", (state) => inherit({ state, className }, { state, className }) ?? {}, same]);
  return steps;
}

export interface Probing {
  readonly fault: string | undefined;
  /** Of all that the functions returned. Two copies of a game that behave differently here have different ones. */
  readonly fingerprint: number;
}

export function probe<State extends object, Class extends string>(
  rules: GameRules<State, Class>,
  codec: StateCodec<State>,
): Probing {
  let fingerprint = 0;

  /** Returns the state that follows, if there is one. */
  function run([name, call, stateOf]: Step<State>, state: State): State | undefined {
    const given = JSON.stringify(state);
    const [first, second] = [0, 1].map(() => {
      const copy = { ...state };
      const result = call(copy);
      if (JSON.stringify(copy) !== given)
        throw new Fault(`${name} changes the state that it is given. Return a new one.`);
      return result;
    });
    const text = JSON.stringify(first) ?? "";
    if (text !== (JSON.stringify(second) ?? ""))
      throw new Fault(`${name} is not pure: for ${given} it gave ${text}, and then ${JSON.stringify(second)}`);
    for (const character of text) fingerprint = hashInts(fingerprint, character.charCodeAt(0));
    const next = stateOf(first as never);
    if (next === undefined) return undefined;
    const carried = codec.unpack(codec.pack(next));
    for (const field of Object.keys({ ...next, ...carried }) as (keyof State & string)[]) {
      if (next[field] !== carried[field])
        throw new Fault(
          `${name} gives ${field} = ${next[field]}, which does not survive the codec in \`state\`: others would get ${carried[field]}`,
        );
    }
    return carried;
  }

  try {
    for (const className of Object.keys(rules.classes) as Class[]) {
      const steps = stepsOf(rules, className);
      const reached = new Map<string, State>();
      const reach = (state: State | undefined): void => {
        if (state !== undefined && reached.size < STATES_PER_CLASS) reached.set(JSON.stringify(state), state);
      };
      for (const avatar of AVATARS)
        reach(
          run(
            ["spawn", () => rules.spawn({ avatar, className, last: undefined }) ?? {}, (state) => state],
            {} as State,
          ),
        );
      for (const state of reached.values()) for (const step of steps) reach(run(step, state));
    }
    return { fault: undefined, fingerprint };
  } catch (error) {
    if (error instanceof Fault) return { fault: error.message, fingerprint };
    throw error;
  }
}
