import { InputError } from "@nearfield/world";
import { Command, CommanderError } from "commander";

/** Loaded on demand, so that no command waits for another's dependencies. */
const COMMANDS: Readonly<Record<string, () => Promise<Command>>> = {
  up: async () => (await import("./commands/up.ts")).upCommand(),
  proxy: async () => (await import("./commands/proxy.ts")).proxyCommand(),
  doctor: async () => (await import("./commands/doctor.ts")).doctorCommand(),
  server: async () => (await import("./commands/server.ts")).serverCommand(),
  token: async () => (await import("./commands/token.ts")).tokenCommand(),
  map: async () => (await import("./commands/map.ts")).mapCommand(),
  lab: async () => (await import("./commands/lab.ts")).labCommand(),
  bots: async () => (await import("./commands/bots.ts")).botsCommand(),
  soak: async () => (await import("./commands/soak.ts")).soakCommand(),
  bench: async () => (await import("./commands/bench.ts")).benchCommand(),
};

const BAD_INPUT = 2;

function throwInsteadOfExiting(command: Command): void {
  command.exitOverride().commands.forEach(throwInsteadOfExiting);
}

const program = new Command("nearfield").description("A massively multiplayer browser game and its proxy network");
const named = process.argv[2] ?? "";
for (const [name, load] of Object.entries(COMMANDS)) {
  if (name === named || !Object.hasOwn(COMMANDS, named)) program.addCommand(await load());
}
throwInsteadOfExiting(program);

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : BAD_INPUT;
  } else if (error instanceof InputError) {
    console.error(`nearfield: ${error.message}`);
    process.exitCode = BAD_INPUT;
  } else {
    throw error;
  }
}
