export { battle } from "./battle.ts";
export { fighter } from "./fighter.ts";
export * from "./numbers.ts";
