import { homedir } from "node:os";
import type { Command, OptionValues } from "commander";
import { expect, onTestFinished, test, vi } from "vitest";
import { createProgram } from "../src/program.ts";

function leaves(command: Command): Command[] {
  return command.commands.length > 0 ? command.commands.flatMap(leaves) : [command];
}

/** The options that a line's command would have run with. */
async function optionsOf(line: string): Promise<OptionValues> {
  const args = line.split(" ");
  const program = await createProgram(args[0]);
  let options: OptionValues = {};
  for (const command of leaves(program)) {
    command.configureOutput({ writeErr: () => {} }).action(() => {
      options = command.opts();
    });
  }
  await program.parseAsync(args, { from: "user" });
  return options;
}

test.each([
  ["up --map duel --map meadow", "--map"],
  ["up --bots 1 --bots=2", "--bots"],
  ["proxy --port 1 --port 2", "--port"],
  ["token list --state a --state b", "--state"],
  ["lab compare world --modes server --modes client", "--modes"],
  ["bench --turn-ms 300 --turn-ms 900", "--turn-ms"],
])("%s is refused", async (line, flag) => {
  await expect(optionsOf(line)).rejects.toThrow(new RegExp(`'${flag} .*' is given twice`));
});

test.each([
  ["up --bots 2 --bots 2 --json --json", { bots: 2, json: true }],
  ["server --state s --map duel --map meadow", { map: ["duel", "meadow"] }],
  ["lab run world --set a=1 --set b=2", { set: ["a=1", "b=2"] }],
  ["lab compare world --out=~/runs --map ~a", { out: `${homedir()}/runs`, map: "~a" }],
])("%s loses nothing", async (line, options) => {
  expect(await optionsOf(line)).toMatchObject(options);
});

test("a proxy takes the ranges of every --allow", async () => {
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  vi.stubEnv("NEARFIELD_PROXY_TOKEN", "a.token");
  onTestFinished(() => {
    log.mockRestore();
    vi.unstubAllEnvs();
  });
  const line = "proxy --world https://world.example --allow 192.0.2.0/24,::1 --allow 198.51.100.0/24 --check";
  await (await createProgram("proxy")).parseAsync(line.split(" "), { from: "user" });
  expect(JSON.parse(log.mock.calls[0]?.[0]).allow).toEqual(["192.0.2.0/24", "::1", "198.51.100.0/24"]);
});
