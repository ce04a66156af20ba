import { SHIPPED_GAMES } from "@nearfield/games";
import { Option } from "commander";
import { nonEmpty } from "./arguments.ts";

export function rulesOption(): Option {
  return new Option("--rules <name>", `a shipped game: ${SHIPPED_GAMES.join(", ")} (default: the map's, or battle)`);
}

export function gameOption(help = "a game of your own, in one file"): Option {
  return new Option("--game <file>", help).argParser(nonEmpty("a file"));
}

/** For a command that joins a running world. */
export function worldGameOption(): Option {
  return gameOption("the world's game, if it is not a shipped one");
}
