import { Command } from "commander";
import type { ServerOptions } from "../up/hosted-world.ts";
import { integer, stateOption, withWorldOptions } from "../up/world-options.ts";

export function serverCommand(): Command {
  return withWorldOptions(new Command("server"), { bots: 0, logLevel: "info" })
    .description("run a world's site, match room and region servers, for proxies to join")
    .addOption(stateOption())
    .option("--tls-cert <file>", "serve https with this PEM certificate chain")
    .option("--tls-key <file>", "the certificate's PEM key")
    .option("--trust-proxy <ranges...>", 'reverse proxies whose X-Forwarded-For is believed, such as "loopback"')
    .option("--admin-port <n>", "health and metrics, on 127.0.0.1; 0 takes a free one", integer(0, 65_535), 9567)
    .action(async (options: ServerOptions) => {
      const { runHostedWorld } = await import("../up/hosted-world.ts");
      await runHostedWorld(options);
    });
}
