export { type Actor, Stage, type StageOptions } from "./stage.ts";
