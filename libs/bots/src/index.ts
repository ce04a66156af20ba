export type * from "./behaviour.ts";
export { Bot, type BotOptions } from "./bot.ts";
export { collector, scrambler } from "./collector.ts";
export { fighter } from "./fighter.ts";
export { player } from "./player.ts";
export { wanderer } from "./wanderer.ts";
