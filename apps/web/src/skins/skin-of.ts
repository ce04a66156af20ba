import { gameNamed } from "@nearfield/games";
import type { Game } from "@nearfield/rules";
import { battleSkin } from "./battle/battle-skin.ts";
import { plainSkin } from "./plain/plain-skin.ts";
import type { Skin } from "./skin.ts";
import { treasureSkin } from "./treasure/treasure-skin.ts";

/** The games with art of their own. Each leaves to the plain skin whatever it has no art for. */
const OWN_SKINS = new Map<string, (plain: Skin, game: Game) => Skin>([
  ["battle", battleSkin],
  ["treasure", treasureSkin],
]);

export function skinOf(game: Game): Skin {
  const { name } = game.source;
  const plain = plainSkin(game, gameNamed(name).view);
  return OWN_SKINS.get(name)?.(plain, game) ?? plain;
}
