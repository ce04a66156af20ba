/** All that a game is written against. */
export { type Behaviour, type BotSetup, Legs, leastBy, type Moment, nearest, wanderer } from "@nearfield/bots";
export type { Scene, SceneAvatar, SceneItem, SceneProjectile, SceneSelf } from "@nearfield/client-core";
export { angleTo, distance, WALK_TILES_PER_S } from "@nearfield/rules";
export type { GameMap, Point } from "@nearfield/world";
export { z } from "zod";
export { defineGame, type GameModule } from "./define-game.ts";
export type * from "./definition.ts";
export { bool, type Field, fixed, int, oneOf } from "./fields.ts";
