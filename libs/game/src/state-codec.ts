import type { State as Packed } from "@nearfield/rules";
import type { Field, Fields } from "./fields.ts";

/** Between a game's own state and the numbers that the engine carries. */
export class StateCodec<State> {
  private readonly fields: readonly (readonly [name: string, field: Field<unknown>])[];

  constructor(fields: Fields<State>) {
    this.fields = Object.entries(fields);
  }

  pack(state: State): Packed {
    // No negative zero, and nothing that is not a number, since the wire has neither.
    return this.fields.map(([name, field]) => field.pack(state[name as keyof State]) | 0);
  }

  unpack(packed: Packed): State {
    const state: Record<string, unknown> = {};
    for (const [index, [name, field]] of this.fields.entries()) state[name] = field.unpack(packed[index] ?? 0);
    return state as State;
  }
}
