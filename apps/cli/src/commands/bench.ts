import { BENCHMARKS, type BenchOptions, runBenchmarks, tablesOf } from "@nearfield/bench";
import { readBoundedText } from "@nearfield/loaders/user-file";
import { Command, Option } from "commander";
import { integer, nonEmpty } from "../arguments.ts";

interface BenchFlags extends Omit<BenchOptions, "progress"> {
  readonly from?: string;
  readonly json?: boolean;
}

async function run(names: string[], { from, json, ...options }: BenchFlags): Promise<void> {
  if (from !== undefined) {
    console.log(tablesOf(readBoundedText(from, "--from takes what `nearfield bench --json` printed.")));
    return;
  }
  const report = await runBenchmarks(names, { ...options, progress: (text) => console.error(text) });
  const text = JSON.stringify(report, (_, value) => (typeof value === "number" ? Number(value.toPrecision(5)) : value));
  console.log(json ? text : tablesOf(text));
  for (const { name, reason } of report.failures) console.error(`nearfield: ${name} failed: ${reason}`);
  if (report.failures.length > 0) process.exitCode = 1;
}

export function benchCommand(): Command {
  const names = BENCHMARKS.map(({ name, rows }) => `  ${name}${rows.join() === name ? "" : `: ${rows.join(", ")}`}`);
  return new Command("bench")
    .description("measure Nearfield beside a stock Colyseus room, on real processes and sockets")
    .argument("[names...]", "rows or benchmarks (default: all)")
    .option("--players <n>", "in place of each benchmark's own number", integer(2, 50_000))
    .option("--seconds <s>", "the length of a measured window", integer(1, 600))
    .option("--repeats <n>", "how many windows or runs (default: 3)", integer(1, 100))
    .option("--warm-up <s>", "between the last join and the first window", integer(0, 600))
    .option("--turn-ms <list>", "the mean times between a bot's turns (default: 1500,333)", (text) =>
      text.split(",").map(integer(40, 60_000)),
    )
    .addOption(new Option("--side <side>", "run one side only").choices(["ours", "peer"]))
    .option("--no-tls", "run the peer without TLS")
    .option("--cpu-prof <folder>", "write each process's CPU profile over the measured time", nonEmpty("a folder"))
    .addOption(new Option("--from <file>", "run nothing, and print the tables of a saved run").conflicts("json"))
    .option("--json", "print one JSON value")
    .addHelpText("after", `\nBenchmarks, and the rows that one run of each gives:\n${names.join("\n")}`)
    .action(run);
}
