export { MatchCore } from "./match-core.ts";
