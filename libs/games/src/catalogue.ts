/** The games that this program can run: those that ship with it, and those that its user has installed. */

import { type GameModule, z } from "@nearfield/game";
import { type Authority, authoritySchemaFor, buildGame, type Game, type GameSpec, weaponsOf } from "@nearfield/rules";
import { InputError } from "@nearfield/world";
import { battle } from "./battle/battle.ts";
import { treasure } from "./treasure/treasure.ts";

export const SHIPPED_GAMES: readonly string[] = [battle.name, treasure.name];

const installed = new Map<string, GameModule>([battle, treasure].map((game) => [game.name, game]));

function weaponNamesOf(game: GameModule): string[] {
  return weaponsOf(game.rulesFor({})).map(({ name }) => name);
}

/** The cells that the shipped games add to the authority table. A setting may name them whatever is played. */
export const SHIPPED_WEAPONS: readonly string[] = weaponNamesOf(battle);

let installedCells = authoritySchemaFor(SHIPPED_WEAPONS);

/** Any cells of a column, in any game that is installed by the time that it checks them. */
export const cellsSchema = z.custom<Partial<Authority>>().check(({ value, issues }) => {
  issues.push(...((installedCells.safeParse(value, { reportInput: true }).error?.issues ?? []) as typeof issues));
});

/** Call it at the start, before any world is built. A world never sends a game's code to a proxy. */
export function installGame(game: GameModule): void {
  if (SHIPPED_GAMES.includes(game.name))
    throw new InputError(`The name "${game.name}" is a shipped game's. Give yours another.`);
  installed.set(game.name, game);
  installedCells = authoritySchemaFor([...installed.values()].flatMap(weaponNamesOf));
}

export function installedGames(): string[] {
  return [...installed.keys()];
}

export function gameNamed(name: string): GameModule {
  const game = installed.get(name);
  if (game) return game;
  throw new InputError(
    `rules: the game ${JSON.stringify(name)} is not installed here. There are: ${installedGames().join(", ")}. Add one with --game FILE.`,
  );
}

export function createGame(spec: GameSpec): Game {
  const game = buildGame(spec, ({ rules }) => gameNamed(rules));
  const cells = authoritySchemaFor([...SHIPPED_WEAPONS, ...game.weapons.map(({ name }) => name)]);
  const [issue] = cells.safeParse(game.settings.authority).error?.issues ?? [];
  if (issue) throw new InputError(`${["authority", ...issue.path].join(".")}: ${issue.message}`);
  return game;
}
