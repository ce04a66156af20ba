/** The options that `up` and `server` share. */
import { join } from "node:path";
import { gameNamed } from "@nearfield/games";
import { chooseGame, pageScriptOf } from "@nearfield/loaders/game-file";
import type { JoinCodeOptions } from "@nearfield/loaders/join-code";
import { readMapText } from "@nearfield/loaders/map-file";
import { readTuning } from "@nearfield/loaders/tuning-file";
import { type GameSpec, resolveSettings, type Settings } from "@nearfield/rules";
import { InputError, parseMap } from "@nearfield/world";

export const PAGE_FOLDER = join(import.meta.dirname, "../../web/dist");

type MatchSetting =
  "topology" | "mode" | "rules" | "servers" | "teams" | "seed" | "matchSeconds" | "resultSeconds" | "maxPlayers";

export interface WorldOptions extends Partial<Pick<Settings, MatchSetting>>, JoinCodeOptions {
  readonly trustProxy?: readonly string[];
  readonly unlimited?: readonly string[];
  readonly port: number;
  readonly host: string;
  readonly map?: string;
  /** Files. */
  readonly game?: string;
  readonly tuning?: string;
  readonly bots: number;
  readonly logLevel: string;
}

export async function specOf(options: WorldOptions): Promise<GameSpec> {
  if (options.topology === "replicated" && options.servers !== undefined) {
    throw new InputError(
      "--topology replicated has no region servers, since its proxies do their work. Drop --servers.",
    );
  }
  const rules = await chooseGame(options);
  // A dozen hunters leave a small map bare.
  const { name, text } = await readMapText(options.map ?? (rules === "treasure" ? "highlands" : "meadow"));
  const { topology, mode, servers, teams, seed, matchSeconds, resultSeconds, maxPlayers } = options;
  const played = () => gameNamed(rules ?? resolveSettings(parseMap(text, name).settings).rules);
  const tuning = options.tuning === undefined ? undefined : await readTuning(options.tuning, played());
  return {
    mapName: name,
    mapText: text,
    settings: { topology, mode, rules, tuning, servers, teams, seed, matchSeconds, resultSeconds, maxPlayers },
  };
}

/** What the world serves to browsers. */
export function pageOf({ game }: Pick<WorldOptions, "game">): { pageFolder: string; gameScript: string | undefined } {
  return { pageFolder: PAGE_FOLDER, gameScript: game === undefined ? undefined : pageScriptOf(game) };
}
