import { MAX_PROXIES } from "@nearfield/control";
import type { UpOptions } from "@nearfield/supervisor/local-world";
import { Command } from "commander";
import { integer } from "../arguments.ts";
import { withWorldOptions } from "../world-flags.ts";

export function upCommand(): Command {
  return withWorldOptions(new Command("up"), { bots: 12, logLevel: "warn" })
    .description("run a whole world on this machine, and print its URL")
    .option("--proxies <n>", "proxy processes (default: 2, or one at each site of --network)", integer(1, MAX_PROXIES))
    .option(
      "--proxy-port <n>",
      "the first proxy's TCP and UDP port (default: free ones)",
      integer(1, 65_535 - MAX_PROXIES),
    )
    .option("--proxy-clients <n>", "the most connections at each proxy", integer(1, 100_000), 1000)
    .option("--network <name|file>", "emulate the network of a scenario in scenarios/, or of a file")
    .option("--server-delay <ms>", "an extra emulated round trip between proxies and servers", integer(0, 2000))
    .action(async (options: UpOptions) => {
      const { runLocalWorld } = await import("@nearfield/supervisor/local-world");
      await runLocalWorld(options);
    });
}
