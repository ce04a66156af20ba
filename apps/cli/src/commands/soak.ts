import { constants } from "node:os";
import type { SoakOptions } from "@nearfield/load/soak";
import { TOPOLOGIES } from "@nearfield/rules";
import { InputError } from "@nearfield/world";
import { Command, Option } from "commander";
import { integer, nonEmpty } from "../arguments.ts";

async function run(options: SoakOptions & { readonly json?: boolean }): Promise<never> {
  if (process.platform === "win32") throw new InputError("A soak counts descriptors in /dev/fd, which Windows lacks.");
  const [{ runSoak }, { describeSoak }] = await Promise.all([
    import("@nearfield/load/soak"),
    import("../text/soak.ts"),
  ]);
  // Unlike a signal's default, an exit stops the world and removes its folder.
  for (const signal of ["SIGINT", "SIGTERM"] as const)
    process.on(signal, () => process.exit(128 + constants.signals[signal]));
  const [text, code] = await runSoak(options, console.error).then(
    (report) => [options.json ? JSON.stringify(report) : describeSoak(report), report.ok ? 0 : 1] as const,
    (error: Error) => {
      console.error(`nearfield: ${error.message}`);
      process.exit(error instanceof InputError ? 2 : 1);
    },
  );
  await new Promise((written) => process.stdout.write(`${text}\n`, written));
  process.exit(code);
}

export function soakCommand(): Command {
  return new Command("soak")
    .description("start a world, churn players through it, and check that memory, timers and sockets stay flat")
    .option("--seconds <n>", "for how long players come and go", integer(3, 86_400), 1800)
    .option("--players <n>", "visits under way at once", integer(1, 200), 12)
    .option("--proxies <n>", "proxy processes", integer(2, 8), 2)
    .option("--redis <url>", "run two server processes on this Redis, which no other world may use", nonEmpty("a URL"))
    .addOption(new Option("--topology <topology>", "of the world").choices(TOPOLOGIES).default("regional"))
    .option("--rotate", "change the map after each match")
    .option("--json", "print one JSON value, with every sample")
    .action(run);
}
