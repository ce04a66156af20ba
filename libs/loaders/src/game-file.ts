/** A game that a user wrote, in one file. */
import { stripTypeScriptTypes } from "node:module";
import { basename } from "node:path";
import type { GameModule } from "@nearfield/game";
import { gameNamed, installGame } from "@nearfield/games";
import { InputError } from "@nearfield/world";
import { readBoundedText } from "./user-file.ts";
import { importUserModule } from "./user-module.ts";

const LIBRARY = "nearfield/game";
const LIBRARY_IMPORT = /\b(from|import)(\s*\(?\s*)(["'])nearfield\/game\3/g;
/** Where the page's build puts that library. */
const LIBRARY_URL = "/nearfield-game.js";
const MAX_BYTES = 1_000_000;
const ADVICE = "Give a TypeScript or JavaScript file whose default export is made by defineGame.";

export interface GameChoice {
  /** A file. */
  readonly game?: string | undefined;
  readonly rules?: string | undefined;
}

function isGame(value: unknown): value is GameModule {
  return typeof (value as Partial<GameModule> | undefined)?.rulesFor === "function";
}

function refuseOthers(specifier: string): void {
  if (specifier === LIBRARY) return;
  throw new InputError(
    `it imports "${specifier}". A game runs in pages too, so it is one file that imports only "${LIBRARY}".`,
  );
}

/** With the line, where the error's stack has one in this file. */
function faultIn(file: string, error: unknown): InputError {
  const { name = "", message = String(error), stack = "" } = error instanceof Error ? error : {};
  if (error instanceof InputError) return new InputError(`${file}: ${message}`, { cause: error });
  const line = /^\d+/.exec(stack.split(`/${encodeURI(basename(file))}:`)[1] ?? "");
  return new InputError(`${file}${line ? `, line ${line}` : ""}: ${name && `${name}: `}${message}`, { cause: error });
}

/** Runs the file, checks its game with the usual numbers, and installs it in this thread. */
export async function loadGame(file: string): Promise<GameModule> {
  readBoundedText(file, ADVICE, MAX_BYTES);
  try {
    const { default: game } = await importUserModule(file, refuseOthers);
    if (game === undefined)
      throw new InputError("it has no default export. End it with: export default defineGame({ ... })");
    if (!isGame(game)) throw new InputError("its default export is not a game. Wrap it in defineGame({ ... }).");
    game.rulesFor({});
    installGame(game);
    return game;
  } catch (error) {
    throw faultIn(file, error);
  }
}

export async function loadGames(files: readonly string[] = []): Promise<void> {
  const fileOf = new Map<string, string>();
  for (const file of files) {
    const { name } = await loadGame(file);
    const other = fileOf.get(name);
    if (other !== undefined) throw new InputError(`${other} and ${file} both hold a game named "${name}". Give one.`);
    fileOf.set(name, file);
  }
}

/** The name of the game that `--game` and `--rules` ask for, which is then installed. Nothing if neither is given. */
export async function chooseGame({ game, rules }: GameChoice): Promise<string | undefined> {
  if (game === undefined) return rules === undefined ? undefined : gameNamed(rules).name;
  const { name } = await loadGame(game);
  if (rules !== undefined && rules !== name)
    throw new InputError(`--rules ${rules}: the game in ${game} is "${name}", and one game is played. Drop --rules.`);
  return name;
}

/** A loaded game's file as a module for browsers. Its lines keep their numbers. */
export function pageScriptOf(file: string): string {
  const text = readBoundedText(file, ADVICE, MAX_BYTES);
  const { emitWarning } = process;
  // Node warns that this call is experimental, in plain text among a world's JSON logs. Its version is pinned.
  process.emitWarning = () => {};
  try {
    return stripTypeScriptTypes(text).replace(LIBRARY_IMPORT, `$1$2"${LIBRARY_URL}"`);
  } finally {
    process.emitWarning = emitWarning;
  }
}
