export { type BlameLeft, MatchCore } from "./match-core.ts";
