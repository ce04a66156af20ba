export type { Admits } from "./admissions.ts";
export { CLOCK_START_MS, MatchCore, type MatchOptions } from "./match-core.ts";
export type { Player } from "./roster.ts";
