import { loadGames } from "@nearfield/loaders/game-file";
import { loadSettings } from "@nearfield/proxy/load-settings";
import { flagOf, KEYS, type Key, Settings, variableOf } from "@nearfield/proxy/settings";
import { InputError } from "@nearfield/world";
import { Command, Option } from "commander";

interface ProxyFlags extends Partial<Record<Key, string | string[]>> {
  readonly config?: string;
  readonly check?: boolean;
  readonly json?: boolean;
}

/** Longer than a close needs. A socket to a world that no longer answers must not keep the process alive. */
const EXIT_WITHIN_MS = 1000;

function helpFor(key: Key): string {
  const schema = Settings.shape[key];
  const fallback = schema.safeParse(undefined).data;
  return fallback === undefined
    ? `${schema.description}`
    : `${schema.description} (default: ${`${fallback}` || "none"})`;
}

function placeholderFor(key: Key): string {
  if (key === "game") return "<file...>";
  return Settings.shape[key].safeParse(["::1"]).success ? "<ranges...>" : "<value>";
}

async function run({ config, check, json, ...flags }: ProxyFlags): Promise<void> {
  if (flags.token !== undefined) {
    throw new InputError(`--token: other users can read a command line. Use --token-file or ${variableOf("token")}.`);
  }
  const file = config ?? (process.env[variableOf("config")] || undefined);
  const loaded = loadSettings({ file, environment: process.env, flags });
  await loadGames(loaded.settings.game);
  if (check) {
    console.log(JSON.stringify(loaded.settings, undefined, json ? 0 : 2));
    return;
  }
  const { runProxyService } = await import("@nearfield/proxy/service");
  try {
    await runProxyService(loaded, (listening) => json && console.log(JSON.stringify(listening)));
  } finally {
    setTimeout(() => process.exit(), EXIT_WITHIN_MS).unref();
  }
}

export function proxyCommand(): Command {
  const command = new Command("proxy")
    .description("run a proxy for a world, given its URL and a token")
    .option("--config <file>", "settings in YAML");
  for (const key of KEYS) {
    command.addOption(new Option(`${flagOf(key)} ${placeholderFor(key)}`, helpFor(key)).hideHelp(key === "token"));
  }
  return command
    .option("--check", "print the settings in force, without the token, and exit")
    .option("--json", "print one JSON value once it is listening")
    .addHelpText(
      "after",
      `\nEach setting is also a variable, such as ${variableOf("maxPlayers")}, and a key in the file.`,
    )
    .action(run);
}
