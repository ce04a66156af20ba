/** The options that `up` and `server` share. */
import { join } from "node:path";
import type { JoinCodeOptions } from "@nearfield/loaders/join-code";
import { readMapText } from "@nearfield/loaders/map-file";
import type { GameSpec, Settings } from "@nearfield/rules";
import { InputError } from "@nearfield/world";

export const PAGE_FOLDER = join(import.meta.dirname, "../../web/dist");

type MatchSetting =
  "topology" | "mode" | "rules" | "servers" | "teams" | "seed" | "matchSeconds" | "resultSeconds" | "maxPlayers";

export interface WorldOptions extends Partial<Pick<Settings, MatchSetting>>, JoinCodeOptions {
  readonly trustProxy?: readonly string[];
  readonly unlimited?: readonly string[];
  readonly port: number;
  readonly host: string;
  readonly map?: string;
  readonly bots: number;
  readonly logLevel: string;
}

export async function specOf(options: WorldOptions): Promise<GameSpec> {
  if (options.topology === "replicated" && options.servers !== undefined) {
    throw new InputError(
      "--topology replicated has no region servers, since its proxies do their work. Drop --servers.",
    );
  }
  // A dozen hunters leave a small map bare.
  const { name, text } = await readMapText(options.map ?? (options.rules === "treasure" ? "highlands" : "meadow"));
  const { topology, mode, rules, servers, teams, seed, matchSeconds, resultSeconds, maxPlayers } = options;
  return {
    mapName: name,
    mapText: text,
    settings: { topology, mode, rules, servers, teams, seed, matchSeconds, resultSeconds, maxPlayers },
  };
}
