import { writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { finishedRuns, readResults } from "@nearfield/sweeps/results";
import { chooseMetrics } from "@nearfield/sweeps/summary";
import { InputError } from "@nearfield/world";
import { Command } from "commander";

interface ReportOptions {
  readonly out?: string;
  readonly metrics?: string;
  readonly force?: boolean;
  readonly json?: boolean;
}

export function reportCommand(): Command {
  return new Command("report")
    .description("write one self-contained HTML page of plots from the results of a sweep")
    .argument("<results>", 'a folder that "lab compare" wrote, or its results.json')
    .option("--out <file>", "where to write the page (default: report.html beside the results)")
    .option("--metrics <list>", 'the metrics to plot, or "all"; the tables always hold all')
    .option("--force", "replace the file if it exists")
    .option("--json", "print one JSON value")
    .action(report);
}

async function report(path: string, { out, metrics, force, json }: ReportOptions): Promise<void> {
  const { file: source, results } = await readResults(path);
  if (finishedRuns(results).length === 0) {
    throw new InputError(`${source} holds no finished run. Run "lab compare ${path} --resume" first.`);
  }
  const plotted = chooseMetrics(results, metrics);
  // Plot is slow to load, and no other command needs it.
  const { reportPage } = await import("@nearfield/reports/report-page");
  const file = out ?? join(dirname(source), "report.html");
  await writeFile(file, reportPage(results, plotted), { flag: force ? "w" : "wx" }).catch(
    (error: NodeJS.ErrnoException) => {
      const reason = error.code === "EEXIST" ? "it exists. Give --force to replace it, or --out." : error.message;
      throw new InputError(`Cannot write ${file}: ${reason}`);
    },
  );
  console.log(json ? JSON.stringify({ file }) : file);
}
