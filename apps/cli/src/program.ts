import { Command } from "commander";
import manifest from "../../../package.json" with { type: "json" };
import { addExamples } from "./examples.ts";
import { applyOptionRules } from "./option-rules.ts";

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
  forecast: async () => (await import("./commands/forecast.ts")).forecastCommand(),
};

function throwInsteadOfExiting(command: Command): void {
  command.exitOverride().commands.forEach(throwInsteadOfExiting);
}

/** With only the command `named`, if there is one of that name. */
export async function createProgram(named = ""): Promise<Command> {
  const program = new Command("nearfield")
    .description("A massively multiplayer browser game and its proxy network")
    .version(manifest.version);
  for (const [name, load] of Object.entries(COMMANDS)) {
    if (name === named || !Object.hasOwn(COMMANDS, named)) program.addCommand(await load());
  }
  addExamples(program);
  applyOptionRules(program);
  throwInsteadOfExiting(program);
  return program;
}
