import type { Command } from "commander";
import { expect, test } from "vitest";
import { createProgram } from "../src/program.ts";

function walk(command: Command, path = "nearfield"): [string, Command][] {
  return [[path, command], ...command.commands.flatMap((child) => walk(child, `${path} ${child.name()}`))];
}

/** Parses a line with every action replaced, and returns the command that it would have run. */
async function commandRunBy(line: string): Promise<string | undefined> {
  const program = await createProgram();
  let run: string | undefined;
  for (const [path, command] of walk(program)) {
    if (command.commands.length > 0) continue;
    command.action(() => {
      run = path;
    });
  }
  await program.parseAsync(line.split(" ").slice(1), { from: "user" });
  return run;
}

test.for(walk(await createProgram()))("the help of %s has examples that parse", async ([path, command]) => {
  let help = "";
  command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
  const examples = help.match(/(?<=^ {2})nearfield .*/gm) ?? [];
  expect(examples.length).toBeGreaterThanOrEqual(Math.max(1, command.commands.length));
  for (const example of examples) expect(await commandRunBy(example)).toMatch(new RegExp(`^${path}\\b`));
});
