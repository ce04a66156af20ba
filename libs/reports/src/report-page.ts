/** The report of a sweep. */
import { basename } from "node:path";
import { CONFIDENCE, type MetricInfo } from "@nearfield/lab";
import { flatten } from "@nearfield/sweeps/result-files";
import {
  armOf,
  type Case,
  describeCase,
  describeParameters,
  finishedRuns,
  plannedRuns,
  type Results,
  textOf,
  variedKeys,
} from "@nearfield/sweeps/results";
import { describeSeeds } from "@nearfield/sweeps/seeds";
import { type SummaryRow, summarise } from "@nearfield/sweeps/summary";
import { drawFigure, type Figure, type Point } from "./figure.ts";
import { metricLabel } from "./labels.ts";
import { type Element, element, pageOf, svgFigure, table } from "./page.ts";
import { baselineName, summaryTables } from "./tables.ts";

/** In characters. A longer name would not fit along an axis, and the caption has it. */
const BASELINE_IN_LABEL = 12;
const FIGURES_NOTE =
  "Each seed gives one value, and intervals are Student's t over those values. " +
  "Curves are drawn a little apart sideways, so that equal values all show.";
const TROUBLES_SHOWN = 20;

function figure(drawn: Figure, caption: string, fileName: string): Element {
  return svgFigure(drawFigure(drawn), drawn.label, caption, fileName);
}

function countOf(points: readonly Point[]): string {
  const counts = points.map(({ n }) => n);
  const [least, most] = [Math.min(...counts), Math.max(...counts)];
  if (most === 1) return "one seed, so no intervals";
  return `${least === most ? most : `${least} to ${most}`} seeds; bars are ${CONFIDENCE * 100}% confidence intervals`;
}

function metricSection(results: Results, metric: MetricInfo, rows: readonly SummaryRow[]): Element {
  const { cases } = results;
  const { title, suffix } = metricLabel(metric);
  const heading = [
    element("h3", {}, title),
    element("p", {}, element("code", {}, metric.name), ` ${metric.definition}.`),
  ];
  if (rows.every(({ mean, low }) => mean === 0 && !low)) {
    return element("section", {}, ...heading, element("p", { class: "zero" }, "Zero in every case."));
  }
  const along = variedKeys(results).find((key) => {
    const values = new Set(cases.map(({ parameters }) => parameters[key]));
    return values.size > 1 && [...values].every((value) => typeof value === "number");
  });
  const shared = { along, arms: [...new Set(cases.map(armOf))] };
  const figures = [figure({ ...shared, points: rows, label: title + suffix }, `Means: ${countOf(rows)}.`, metric.name)];
  const points = rows.flatMap((row) => (row.difference ? { ...row, ...row.difference } : []));
  if (points.length > 0) {
    const caption = `Differences from ${baselineName(results)}, paired by seed: ${countOf(points)}.`;
    const baseline = baselineName(results) ?? "";
    const label = `${title} − ${baseline.length > BASELINE_IN_LABEL ? "baseline" : baseline}${suffix}`;
    figures.push(figure({ ...shared, points, label }, caption, `${metric.name}-difference`));
  }
  return element("section", {}, ...heading, element("div", { class: "figures" }, ...figures));
}

function warnings(results: Results): Element[] {
  const lines = results.runs.flatMap(({ case: index, seed, violations, error }) => {
    const name = describeCase(results.cases[index] as Case);
    if (error !== undefined) return `Failure in ${name}: seed ${seed}: ${error.split("\n")[0]}`;
    return violations.slice(0, 1).map((violation) => `Violation in ${name}: ${violation}`);
  });
  const hidden = lines.splice(TROUBLES_SHOWN).length;
  if (hidden > 0) lines.push(`And ${hidden} more runs.`);
  const finished = finishedRuns(results).length;
  if (finished < plannedRuns(results)) lines.unshift(`Only ${finished} of ${plannedRuns(results)} runs finished.`);
  return lines.length === 0
    ? []
    : [element("ul", { class: "warning" }, ...lines.map((line) => element("li", {}, line)))];
}

/** Every setting, with all the values that it takes. */
function settingsOf({ cases }: Results): Map<string, Set<string>> {
  const settings = new Map<string, Set<string>>();
  for (const [key, value] of cases.flatMap(({ scenario }) => flatten(scenario))) {
    settings.set(key, (settings.get(key) ?? new Set<string>()).add(textOf(value)));
  }
  return settings;
}

export function reportPage(results: Results, plotted: readonly MetricInfo[]): string {
  const { name, seeds, version, node, formatVersion, metrics } = results;
  const summary = summarise(results);
  const settings = settingsOf(results);
  const valuesOf = (key: string): string => [...(settings.get(key) ?? [])].join(" | ");
  const sections = plotted.flatMap((metric) => {
    const rows = summary.filter((row) => row.metric === metric.name);
    return rows.length === 0 ? [] : metricSection(results, metric, rows);
  });
  const facts = [
    ["But with", describeParameters(results.overrides)],
    ["Compared", [...new Set(results.cases.map(armOf))].join(", ")],
    ["Varied", variedKeys(results).join(", ")],
    ["Seeds", describeSeeds(seeds)],
    ["Players", valuesOf("players")],
    ["Map", results.maps.map((map) => map.name).join(", ")],
    ["Extension", [...(settings.get("extension") ?? [])].map((file) => basename(file)).join(", ")],
    ["Delays", valuesOf("network.matrix.credit")],
    ["Made with", `Nearfield ${version} on Node ${node}, in virtual time; results format ${formatVersion}`],
  ].flatMap(([term = "", text]) => (text ? [element("dt", {}, term), element("dd", {}, text)] : []));
  const settingRows = [...settings.keys()].filter((key) => key !== "seed").map((key) => [key, valuesOf(key)]);

  const body = element(
    "body",
    {},
    element("h1", { dir: "auto" }, name),
    element("p", { dir: "auto", class: "lead" }, valuesOf("description")),
    element("dl", {}, ...facts),
    ...warnings(results),
    element("h2", {}, "Figures"),
    element("p", {}, FIGURES_NOTE),
    ...sections,
    element("h2", {}, "All metrics"),
    ...summaryTables(results, summary, metrics).map(table),
    element("h2", {}, "Settings"),
    table({ caption: "With every default filled in", head: ["setting", "values"], rows: settingRows, nameColumns: 2 }),
  );
  return pageOf(`${name} · Nearfield lab report`, body);
}
