import { readMapText } from "@nearfield/loaders/map-file";
import { blaming, readBoundedText } from "@nearfield/loaders/user-file";
import { checkMap, InputError, type MapReport, Pathfinder, parseMap, parsePathQueries, Walls } from "@nearfield/world";
import { Command } from "commander";

const MAX_PROBLEMS_SHOWN = 20;

export function mapCommand(): Command {
  const map = new Command("map").description("check a map, or measure paths on it");
  map
    .command("check")
    .description("report a map's size and contents, and anything that cannot be reached")
    .argument("<file>", "a map file, or the name of a shipped map")
    .option("--json", "print one JSON value")
    .action(check);
  map
    .command("path")
    .description("print the length of the shortest grid path for each row of a Moving AI .scen file")
    .argument("<file>", "a map file, or the name of a shipped map")
    .requiredOption("--scen <file>", "the starts and goals")
    .option("--json", "print one JSON value")
    .action(measurePaths);
  return map;
}

async function check(file: string, options: { json?: boolean }): Promise<void> {
  const { name, text } = await readMapText(file);
  const report = await blaming(file, () => checkMap(text, name));
  console.log(options.json ? JSON.stringify(report) : describe(report));

  const faults = report.problems.map(
    ({ line, column, message }) => `${file}: line ${line}, column ${column}: ${message}`,
  );
  const hidden = faults.splice(MAX_PROBLEMS_SHOWN).length;
  if (hidden > 0) faults.push(`and ${hidden} more`);
  if (faults.length > 0) throw new InputError(faults.join("\n"));
}

async function measurePaths(file: string, options: { scen: string; json?: boolean }): Promise<void> {
  const { name, text } = await readMapText(file);
  const map = await blaming(file, () => parseMap(text, name));
  const rows = readBoundedText(options.scen, "--scen takes a Moving AI .scen file.");
  const queries = await blaming(options.scen, () => parsePathQueries(rows, map));

  const pathfinder = new Pathfinder(map, new Walls(map));
  const lengths = queries
    .map(({ from, to }) => pathfinder.gridLength(from, to))
    .map((length) => (Number.isFinite(length) ? length : null));
  console.log(
    options.json ? JSON.stringify({ lengths }) : lengths.map((length) => length?.toFixed(8) ?? "no path").join("\n"),
  );
}

function describe(report: MapReport): string {
  const kinds = ["bases", "flags", "potions", "treasures", "spawns"] as const;
  return [
    `${report.name}: ${report.width}×${report.height} tiles`,
    `  walkable: ${report.walkableTiles}, of which ${report.reachableTiles} can be reached`,
    ...kinds.map((kind) => `  ${kind}: ${report[kind] || "placed from the seed"}`),
    ...Object.entries(report.settings).map(([key, value]) => `  ${key}: ${value}`),
  ].join("\n");
}
