import { MAX_PROXIES } from "@nearfield/control";
import type { LocalWorld, UpOptions } from "@nearfield/supervisor/local-world";
import { Command } from "commander";
import { integer } from "../arguments.ts";
import { withWorldOptions } from "../world-flags.ts";

function describe({ url, otherUrls, adminUrl }: LocalWorld): string {
  return [
    `Nearfield is up. Play at ${url}`,
    ...otherUrls.map((other) => `From other machines: ${other}`),
    `Admin, for your eyes only: ${adminUrl}`,
    "Ctrl-C stops it.",
  ].join("\n");
}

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
    .action(async ({ json, ...options }: UpOptions & { readonly json?: boolean }) => {
      const { runLocalWorld } = await import("@nearfield/supervisor/local-world");
      await runLocalWorld(options, (world) => console.log(json ? JSON.stringify(world) : describe(world)));
    });
}
