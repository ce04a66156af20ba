import type { HostedWorld, ServerOptions } from "@nearfield/supervisor/hosted-world";
import { Command, Option } from "commander";
import { bareOrigin, integer } from "../arguments.ts";
import { stateOption, withWorldOptions } from "../world-flags.ts";

function describe({ url, adminPortUrl }: HostedWorld): string {
  return `The world is at ${url}, and its health and metrics at ${adminPortUrl}`;
}

export function serverCommand(): Command {
  return withWorldOptions(new Command("server"), { bots: 0, logLevel: "info", rotates: true })
    .description("run a world's site, match room and region servers, for proxies to join")
    .addOption(stateOption())
    .option("--tls-cert <file>", "serve https with this PEM certificate chain")
    .option("--tls-key <file>", "the certificate's PEM key")
    .addOption(
      new Option("--redis <url>", "make one world with the other servers on this Redis; --servers is then up to 8").env(
        "NEARFIELD_REDIS",
      ),
    )
    .addOption(
      new Option("--public-url <url>", "with --redis: where proxies and the other servers reach this one")
        .env("NEARFIELD_PUBLIC_URL")
        .argParser(bareOrigin),
    )
    .option(
      "--busy-limit <percent>",
      "with --redis: the load past which this server gives rooms away",
      integer(1, 100),
      70,
    )
    .option("--admin-port <n>", "health and metrics, on 127.0.0.1; 0 takes a free one", integer(0, 65_535), 9567)
    .action(async ({ json, ...options }: ServerOptions & { readonly json?: boolean }) => {
      const { runHostedWorld } = await import("@nearfield/supervisor/hosted-world");
      await runHostedWorld(options, (world) => console.log(json ? JSON.stringify(world) : describe(world)));
    });
}
