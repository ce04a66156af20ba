/** What a game's rules put on the map for good, whatever its skin. */
import { type Game, type ItemSpot, isHeld, kindOf } from "@nearfield/rules";
import type { Point } from "@nearfield/world";

/** By team. There are none unless each team spawns at a place of its own. */
export function basesOf({ rules, spawnPlaces, settings }: Game): readonly Point[] {
  return rules.teamScoring && rules.spawning.byTeam ? spawnPlaces.slice(0, settings.teams) : [];
}

/** The items that teams hold, in the order of `standings.flags`. */
export function flagsOf(game: Game): ItemSpot[] {
  return game.items.filter((item) => isHeld(kindOf(game, item)));
}
