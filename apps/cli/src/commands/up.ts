import { MAX_PROXIES } from "@nearfield/driver";
import { MODES } from "@nearfield/rules";
import { Command, InvalidArgumentError, Option } from "commander";
import type { UpOptions } from "../up/local-world.ts";

function integer(min: number, max: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`Expected a whole number from ${min} to ${max}.`);
  };
}

/** Match settings get their ranges from the rules, and their defaults from the map and then the rules. */
const setting = integer(0, 0xffff_ffff);

/** Node takes an empty host to mean every interface, which an unset shell variable should not bring about. */
function host(text: string): string {
  if (text.trim() === "") throw new InvalidArgumentError("Expected a name or an address.");
  return text;
}

export function upCommand(): Command {
  return new Command("up")
    .description("run a whole world on this machine, and print its URL")
    .option("--port <n>", "the page's port; 0 takes a free one", integer(0, 65_535), 2567)
    .option("--host <address>", "where to listen; 0.0.0.0 lets other machines play", host, "127.0.0.1")
    .option("--map <name|file>", "a map in maps/, or a file", "meadow")
    .addOption(new Option("--mode <mode>", "who has authority (default: hybrid)").choices(MODES))
    .addOption(new Option("--rules <rules>", "the game (default: battle)").choices(["battle", "treasure"]))
    .option("--bots <n>", "keep the world at this many players with bots", integer(0, 5000), 12)
    .option("--proxies <n>", "proxy processes (default: 2, or one at each site of --network)", integer(1, MAX_PROXIES))
    .option("--servers <n>", "region servers (default: 2)", setting)
    .option("--teams <n>", "teams", setting)
    .option("--seed <n>", "places spawns and items, and steers the bots", setting)
    .option("--match-seconds <s>", "the length of a match", setting)
    .option("--result-seconds <s>", "the pause between matches", setting)
    .option("--max-players <n>", "the most players in the world", setting)
    .option(
      "--proxy-port <n>",
      "the first proxy's TCP and UDP port (default: free ones)",
      integer(1, 65_535 - MAX_PROXIES),
    )
    .option("--proxy-clients <n>", "the most connections at each proxy", integer(1, 100_000), 1000)
    .option("--network <name|file>", "emulate the network of a scenario in scenarios/, or of a file")
    .option("--server-delay <ms>", "an extra emulated round trip between proxies and servers", integer(0, 2000))
    .addOption(
      new Option("--log-level <level>", "JSON logs on standard error")
        .choices(["debug", "info", "warn", "error", "silent"])
        .default("warn"),
    )
    .option("--json", "print one JSON value once the world is playable")
    .action(async (options: UpOptions) => {
      const { runLocalWorld } = await import("../up/local-world.ts");
      await runLocalWorld(options);
    });
}
