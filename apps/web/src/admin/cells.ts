import { AUTHORITY_TABLE, type Authority, DECIDERS, HIT_JUDGES, type Mode, PICKUP_DECIDERS } from "@nearfield/rules";

type Cells = { [Cell in keyof Authority]: { readonly label: string; readonly values: readonly Authority[Cell][] } };

const SWITCH = [false, true];

export const CELLS: Cells = {
  movement: { label: "Movement, walls", values: DECIDERS },
  contact: { label: "Avatar contact", values: ["server", "client"] },
  pickup: { label: "Pickup, flag", values: PICKUP_DECIDERS },
  arrow: { label: "Arrow", values: HIT_JUDGES },
  sword: { label: "Sword", values: HIT_JUDGES },
  bolt: { label: "Homing bolt", values: HIT_JUDGES },
  fastPath: { label: "Fast path, under client authority", values: SWITCH },
  provisional: { label: "…without a lease", values: SWITCH },
  predictWalls: { label: "Predict walls", values: SWITCH },
};

export const CELL_NAMES = Object.keys(CELLS) as (keyof Authority)[];

/** The cells that differ from the mode's own column. */
export function changedCells({ mode, authority }: { mode: Mode; authority: Authority }): (keyof Authority)[] {
  return CELL_NAMES.filter((cell) => authority[cell] !== AUTHORITY_TABLE[mode][cell]);
}
