import type { BotRunOptions } from "@nearfield/load/bot-run";
import { loadGame } from "@nearfield/loaders/game-file";
import { type JoinCodeOptions, readJoinCode } from "@nearfield/loaders/join-code";
import { Command, Option } from "commander";
import { address, integer, origin } from "../arguments.ts";
import { worldGameOption } from "../game-flags.ts";
import { joinCodeOption } from "../join-code-flag.ts";

/** A socket to a proxy that no longer answers must not keep the process alive. */
const EXIT_WITHIN_MS = 1000;

type Flags = Omit<BotRunOptions, "code"> & JoinCodeOptions & { readonly game?: string; readonly json?: boolean };

async function run(world: string, flags: Flags): Promise<void> {
  const code = readJoinCode(flags);
  if (flags.game !== undefined) await loadGame(flags.game);
  const [{ runBots }, { describeBots }] = await Promise.all([
    import("@nearfield/load/bot-run"),
    import("../text/bots.ts"),
  ]);
  const interrupt = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => interrupt.abort());
  const report = await runBots(world, { ...flags, code }, interrupt.signal, console.error);
  console.log(flags.json ? JSON.stringify(report) : describeBots(report));
  process.exitCode = report.ok ? 0 : 1;
  setTimeout(() => process.exit(), EXIT_WITHIN_MS).unref();
}

export function botsCommand(): Command {
  return new Command("bots")
    .description("load a running world with bots for a while, and report what they saw")
    .argument("<world>", "the world's URL", origin)
    .option("--count <n>", "how many bots", integer(1, 1000), 20)
    .option("--seconds <n>", "for how long", integer(1, 3600), 30)
    .addOption(new Option("--transport <name>", "how they connect").choices(["webrtc", "websocket"]).default("webrtc"))
    .addOption(
      new Option("--route <route>", "call each proxy's own URL, or only the world's")
        .choices(["direct", "relay"])
        .default("direct"),
    )
    .option("--host <address>", "the local address to send UDP from; :: for IPv6", address, "0.0.0.0")
    .addOption(worldGameOption())
    .addOption(joinCodeOption())
    .option("--json", "print one JSON value")
    .action(run);
}
