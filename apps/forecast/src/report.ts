import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { element, pageOf, svgFigure, table } from "@nearfield/reports/page";
import { InputError } from "@nearfield/world";
import { figuresOf } from "./figures.ts";
import { writeOutput } from "./output-file.ts";
import { type Forecast, notesOf, tablesOf } from "./tables.ts";

const TITLE = "Nearfield capacity forecast";

export async function makeFolder(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true }).catch((error: Error) => {
    throw new InputError(`Cannot make ${folder}: ${error.message}`);
  });
}

/** Writes each figure, and a page that holds them and the tables. Returns the page's file. */
export async function writeReport(folder: string, forecast: Forecast): Promise<string> {
  const figures = figuresOf(forecast);
  const body = element(
    "body",
    {},
    element("h1", {}, TITLE),
    element("ul", {}, ...notesOf(forecast).map((note) => element("li", {}, note))),
    element(
      "div",
      { class: "figures" },
      ...figures.map(({ svg, caption, name }) => svgFigure(svg, caption, caption, name)),
    ),
    ...tablesOf(forecast).map(table),
  );
  for (const { name, svg } of figures) await writeOutput(join(folder, `capacity-${name}.svg`), svg);
  const file = join(folder, "capacity.html");
  await writeOutput(file, pageOf(TITLE, body));
  return file;
}
