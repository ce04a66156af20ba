import { type Authority, COLUMNS, DECIDERS, HIT_JUDGES, type Mode, PICKUP_DECIDERS } from "@nearfield/rules";

export interface Cell {
  readonly label: string;
  readonly values: readonly (string | boolean)[];
}

const SWITCH = [false, true];

const ENGINE_CELLS = new Map<string, Cell>([
  ["movement", { label: "Movement, walls", values: DECIDERS }],
  ["contact", { label: "Avatar contact", values: ["server", "client"] }],
  ["pickup", { label: "Pickup, flag", values: PICKUP_DECIDERS }],
  ["fastPath", { label: "Fast path, under client authority", values: SWITCH }],
  ["provisional", { label: "…without a lease", values: SWITCH }],
  ["predictWalls", { label: "Predict walls", values: SWITCH }],
]);

/** Any cell but the engine's is one of the game's weapons. */
export function cellNamed(name: string): Cell {
  return ENGINE_CELLS.get(name) ?? { label: name.charAt(0).toUpperCase() + name.slice(1), values: HIT_JUDGES };
}

/** The cells that differ from the mode's own column. */
export function changedCells({ mode, authority }: { mode: Mode; authority: Authority }): string[] {
  const column: Authority = COLUMNS[mode];
  return Object.keys(authority).filter((cell) => authority[cell] !== column[ENGINE_CELLS.has(cell) ? cell : "hits"]);
}
