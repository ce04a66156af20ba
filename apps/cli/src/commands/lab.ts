import { Command } from "commander";
import { compareCommand } from "./lab-compare.ts";
import { reportCommand } from "./lab-report.ts";
import { runCommand } from "./lab-run.ts";

export function labCommand(): Command {
  const lab = new Command("lab").description("run experiments on the virtual network");
  lab.addCommand(runCommand());
  lab.addCommand(compareCommand());
  lab.addCommand(reportCommand());
  return lab;
}
