import { GAME_SCRIPT_PATH } from "@nearfield/control/world-listing";
import { installGame, SHIPPED_GAMES } from "@nearfield/games";
import type { GameSpec } from "@nearfield/rules";

/** The page comes from the world, so it runs the world's game too. */
export async function installGameOf({ settings: { rules } }: GameSpec): Promise<void> {
  if (rules === undefined || SHIPPED_GAMES.includes(rules)) return;
  installGame((await import(/* @vite-ignore */ GAME_SCRIPT_PATH)).default);
}
