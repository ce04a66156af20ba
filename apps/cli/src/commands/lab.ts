import { Command } from "commander";
import { runCommand } from "../lab/run.ts";

export function labCommand(): Command {
  const lab = new Command("lab").description("run experiments on the virtual network");
  lab.addCommand(runCommand());
  return lab;
}
