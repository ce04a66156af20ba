import { calibrate, markdownTable, verify } from "@nearfield/bench";
import {
  BYTES_PER_MEGABIT,
  MOST_PLAYERS,
  MOST_PROCESSES,
  type Model,
  REFERENCE,
  sideOf,
  USUAL_LIMITS,
} from "@nearfield/capacity";
import { answersOf, type Question } from "@nearfield/forecast/answers";
import { readModels, rounded, writeModels } from "@nearfield/forecast/calibration-file";
import { makeFolder, writeReport } from "@nearfield/forecast/report";
import { type Forecast, notesOf, tablesOf } from "@nearfield/forecast/tables";
import { verificationOf } from "@nearfield/forecast/verification";
import { readMapText } from "@nearfield/loaders/map-file";
import { TOPOLOGIES } from "@nearfield/rules";
import { InputError, parseMap } from "@nearfield/world";
import { Command, Option } from "commander";
import { integer, nonEmpty } from "../arguments.ts";

interface ForecastFlags
  extends Record<"players" | "proxies" | "servers" | "cpu" | `${"proxy" | "server" | "player"}Link`, number> {
  readonly topology: Model["topology"];
  readonly map: string;
  readonly inView?: number;
  readonly calibration?: string;
  readonly recalibrate?: boolean;
  readonly reference?: boolean;
  readonly verify?: boolean;
  readonly out?: string;
  readonly json?: boolean;
}

const progress = (text: string): void => console.error(text);

async function questionOf({ players, proxies, servers, inView, ...flags }: ForecastFlags): Promise<Question> {
  const linkBytesPerS = {
    proxy: flags.proxyLink * BYTES_PER_MEGABIT,
    server: flags.serverLink * BYTES_PER_MEGABIT,
    player: flags.playerLink * BYTES_PER_MEGABIT,
  };
  const asked = { players, proxies, servers, limits: { cores: flags.cpu / 100, linkBytesPerS } };
  if (inView !== undefined) return { ...asked, map: undefined, space: { inView } };
  const { name, text } = await readMapText(flags.map);
  return { ...asked, map: name, space: { sideTiles: sideOf(parseMap(text, name)) } };
}

async function modelsFor({
  topology,
  calibration,
  recalibrate,
  reference,
}: ForecastFlags): Promise<Forecast["models"]> {
  const saved = reference ? REFERENCE.models : calibration ? await readModels(calibration) : [];
  const others = saved.filter((model) => model.topology !== topology);
  const known = saved.find((model) => model.topology === topology);
  if (known && !recalibrate) return [known, ...others];
  if (reference) throw new InputError(`Nearfield comes with no calibration of the ${topology} topology.`);
  // A file that cannot be written should not cost a minute first.
  if (calibration) await writeModels(calibration, saved);
  const model = await calibrate(topology, progress).catch((error: unknown) => {
    throw error instanceof InputError ? new InputError(`${error.message} --reference needs no calibration.`) : error;
  });
  if (calibration) await writeModels(calibration, [model, ...others]);
  return [model, ...others];
}

async function run(flags: ForecastFlags): Promise<void> {
  const question = await questionOf(flags);
  if (flags.out) await makeFolder(flags.out);
  const models = await modelsFor(flags);
  const verification = flags.verify && verificationOf(models[0], await verify(models[0], progress), question.limits);
  const forecast: Forecast = { ...verification, question, answers: answersOf(models, question), models };
  if (flags.out) progress(`Wrote ${await writeReport(flags.out, forecast)}`);
  const tables = tablesOf(forecast).map(
    ({ caption, head, rows }) => `### ${caption}\n\n${markdownTable([head, ...rows])}`,
  );
  console.log(flags.json ? JSON.stringify(forecast, rounded) : [...tables, notesOf(forecast).join("\n")].join("\n\n"));
}

export function forecastCommand(): Command {
  const command = new Command("forecast")
    .description("say how many players a deployment holds, by a model that is calibrated on this machine")
    .addOption(new Option("--topology <topology>", "the one to calibrate").choices(TOPOLOGIES).default("regional"))
    .option("--players <n>", "the players to make room for", integer(2, MOST_PLAYERS), 1000)
    .option("--proxies <n>", "the proxies that there are", integer(1, MOST_PROCESSES), 4)
    .option("--servers <n>", "the server processes that there are", integer(1, MOST_PROCESSES), 1)
    .option("--map <name|file>", "players are spread evenly over it", nonEmpty("a map"), "highlands")
    .addOption(
      new Option("--in-view <n>", "in place of a map: how many others each player sees")
        .argParser(integer(1, 10_000))
        .conflicts("map"),
    )
    .option("--cpu <percent>", "of one core, for each process", integer(1, 100), 100 * USUAL_LIMITS.cores);
  for (const [part, bytesPerS] of Object.entries(USUAL_LIMITS.linkBytesPerS))
    command.option(`--${part}-link <Mbit/s>`, `at a ${part}, each way`, integer(1, 1e6), bytesPerS / BYTES_PER_MEGABIT);
  return command
    .option(
      "--calibration <file>",
      "use the calibration in this file, or make one and save it there",
      nonEmpty("a file"),
    )
    .option("--recalibrate", "replace the file's calibration of this topology")
    .addOption(
      new Option("--reference", "use the calibration that Nearfield comes with, and run nothing").conflicts([
        "calibration",
        "recalibrate",
      ]),
    )
    .option("--verify", "predict ten other worlds, and then run and measure them (about 4 minutes)")
    .option("--out <folder>", "write the plots, and a page with plots and tables", nonEmpty("a folder"))
    .option("--json", "print one JSON value")
    .action(run);
}
