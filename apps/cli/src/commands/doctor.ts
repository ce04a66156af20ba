import type { DoctorOptions } from "@nearfield/doctor/examine";
import { loadGame } from "@nearfield/loaders/game-file";
import { Command, InvalidArgumentError } from "commander";
import { address, origin } from "../arguments.ts";
import { worldGameOption } from "../game-flags.ts";
import { joinCodeOption } from "../join-code-flag.ts";
import { describe } from "../text/doctor.ts";

function seconds(text: string): number {
  if (Number(text) > 0 && Number(text) <= 60) return Number(text);
  throw new InvalidArgumentError("Expected more than 0 and at most 60.");
}

export function doctorCommand(): Command {
  return new Command("doctor")
    .description("connect to a world's proxies as a player would, and say what is wrong")
    .argument("<world>", "the world's URL", origin)
    .option("--proxy <name|id>", "only this proxy")
    .option("--host <address>", "the local address to send UDP from; :: for IPv6", address, "0.0.0.0")
    .option("--all-ports", "also test the UDP port of each core after the first")
    .option("--timeout <s>", "the wait for each step", seconds, 5)
    .addOption(worldGameOption())
    .addOption(joinCodeOption())
    .option("--json", "print one JSON value")
    .action(async (world: string, options: DoctorOptions & { readonly game?: string; readonly json?: boolean }) => {
      if (options.game !== undefined) await loadGame(options.game);
      const { examine } = await import("@nearfield/doctor/examine");
      const report = await examine(world, options);
      console.log(options.json ? JSON.stringify(report) : describe(report));
      process.exitCode = report.ok ? 0 : 1;
    });
}
