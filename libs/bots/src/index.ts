export type * from "./behaviour.ts";
export { Bot, type BotOptions, player } from "./bot.ts";
export { Legs } from "./legs.ts";
export { leastBy, nearest } from "./nearest.ts";
export { wanderer } from "./wanderer.ts";
