/** What holds for the flags of every command. */
import { expandHome } from "@nearfield/runtime/text-file";
import type { Command, Option } from "commander";
import { collect } from "./arguments.ts";

const TAKES_PATH = /<.*\b(file|folder)\b.*>/;

/** Commander would keep the last value and drop the others. No message repeats a value, which may be a secret. */
function refuseRepeats(command: Command, option: Option): void {
  if (option.variadic || option.parseArg === collect) return;
  const given = new Set<string | undefined>();
  command.on(`option:${option.name()}`, (text?: string) => {
    if (given.add(text).size > 1) command.error(`error: option '${option.flags}' is given twice, and takes one value`);
  });
}

/** A shell leaves the `~` in `--out=~/runs`, and systemd leaves it everywhere. */
function expandPaths(command: Command): void {
  for (const option of command.options.filter(({ flags }) => TAKES_PATH.test(flags))) {
    const key = option.attributeName();
    const value: string | string[] | undefined = command.getOptionValue(key);
    if (value === undefined) continue;
    const expanded = Array.isArray(value) ? value.map(expandHome) : expandHome(value);
    command.setOptionValueWithSource(key, expanded, command.getOptionValueSource(key) ?? "cli");
  }
}

export function applyOptionRules(command: Command): void {
  for (const option of command.options) refuseRepeats(command, option);
  command.hook("preAction", expandPaths).commands.forEach(applyOptionRules);
}
