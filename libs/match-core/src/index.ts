export { CLOCK_START_MS, MatchCore } from "./match-core.ts";
export type { Player } from "./roster.ts";
