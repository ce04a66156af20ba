/** The flags that `up` and `server` share. */
import { MODES, TOPOLOGIES } from "@nearfield/rules";
import type { WorldOptions } from "@nearfield/supervisor/world-options";
import { type Command, Option } from "commander";
import { integer, nonEmpty } from "./arguments.ts";
import { gameOption, rulesOption } from "./game-flags.ts";
import { joinCodeOption } from "./join-code-flag.ts";

/** Match settings get their ranges from the rules, and their defaults from the map and then the rules. */
const setting = integer(0, 0xffff_ffff);

export function stateOption(): Option {
  return new Option("--state <folder>", "where the signing key, tokens and bans are kept")
    .env("NEARFIELD_STATE")
    .argParser(nonEmpty("a folder"))
    .makeOptionMandatory();
}

const MAP_HELP = "a map in maps/, or a file (default: meadow, or highlands for treasure)";

export function withWorldOptions(
  command: Command,
  { rotates = false, ...defaults }: Pick<WorldOptions, "bots" | "logLevel"> & { rotates?: boolean },
): Command {
  return command
    .option("--port <n>", "the page's port; 0 takes a free one", integer(0, 65_535), 2567)
    .option(
      "--host <address>",
      "where to listen; 0.0.0.0 lets other machines play",
      nonEmpty("a name or an address"),
      "127.0.0.1",
    )
    .option(`--map <name|file${rotates ? "..." : ""}>`, MAP_HELP + (rotates ? "; several are played in turn" : ""))
    .addOption(new Option("--mode <mode>", "who has authority (default: hybrid)").choices(MODES))
    .addOption(rulesOption())
    .addOption(gameOption())
    .option("--tuning <file>", "other numbers for the game, in YAML or JSON", nonEmpty("a file"))
    .addOption(
      new Option("--topology <topology>", "replicated: every proxy holds the whole world, and is trusted with it")
        .choices(TOPOLOGIES)
        .default("regional"),
    )
    .option("--bots <n>", "keep the world at this many players with bots", integer(0, 5000), defaults.bots)
    .option("--servers <n>", "region servers (default: 2)", setting)
    .option("--teams <n>", "teams", setting)
    .option("--seed <n>", "places spawns and items, and steers the bots", setting)
    .option("--match-seconds <s>", "the length of a match", setting)
    .option("--result-seconds <s>", "the pause between matches", setting)
    .option("--max-players <n>", "the most players in the world", setting)
    .addOption(joinCodeOption())
    .option("--trust-proxy <ranges...>", 'reverse proxies whose X-Forwarded-For is believed, such as "loopback"')
    .option("--unlimited <ranges...>", "addresses exempt from the limits on connections, tickets and the relay")
    .addOption(
      new Option("--log-level <level>", "JSON logs on standard error")
        .choices(["debug", "info", "warn", "error", "silent"])
        .default(defaults.logLevel),
    )
    .option("--json", "print one JSON value once the world is up");
}
