/** A dashed line is always a forecast, and each figure says so itself. */
import { BYTES_PER_MEGABIT, type Demands, MOST_PLAYERS, MOST_PROCESSES, RIVALS } from "@nearfield/capacity";
import { CURVES_LEFT_PX, legend, lookOf, svgOf } from "@nearfield/reports/figure";
import { TOPOLOGIES } from "@nearfield/rules";
import * as Plot from "@observablehq/plot";
import type { Answer } from "./answers.ts";
import type { Forecast } from "./tables.ts";
import type { Maximum } from "./verification.ts";
import { deploymentText, growthText } from "./wording.ts";

const ALL_TOPOLOGIES = [...TOPOLOGIES, ...RIVALS];
const PLOT_PX = 310;

export interface Drawn {
  readonly name: string;
  readonly caption: string;
  readonly svg: string;
}

interface Line {
  readonly name: string;
  readonly points: readonly (readonly [x: number, y: number])[];
}

function draw(lines: readonly Line[], names: readonly string[], note: string, options: Plot.PlotOptions): string {
  const key = legend(
    lines.map(({ name }) => name),
    names,
  );
  const forecasts = lines.map(({ name, points }) =>
    Plot.line(points, { stroke: lookOf(name, names).colour, strokeWidth: 1.8, strokeDasharray: "6 4" }),
  );
  const notice = Plot.text([note], {
    frameAnchor: "top-left",
    dx: 8,
    dy: 6,
    lineHeight: 1.2,
    stroke: "#fff",
    fill: "#000",
  });
  return svgOf({
    height: key.heightPx + PLOT_PX,
    marginTop: key.heightPx,
    marginLeft: CURVES_LEFT_PX,
    x: { labelOffset: 40, ...options.x },
    y: { grid: true, nice: true, labelAnchor: "center", labelArrow: "none", labelOffset: 66, ...options.y },
    marks: [...forecasts, ...(options.marks ?? []), notice, ...key.marks],
  });
}

function growthFigure(
  answers: readonly Answer[],
  label: string,
  read: (step: Answer["growth"][number], answer: Answer) => number | undefined,
  limit?: number,
): string {
  const lines = answers
    .map((answer) => ({
      name: answer.topology,
      points: answer.growth.flatMap((step) => {
        const value = read(step, answer);
        return value ? [[step.players, value] as const] : [];
      }),
    }))
    .filter(({ points }) => points.length > 0);
  const powersOfTen = (value: number): string =>
    Number.isInteger(Math.log10(value)) ? value.toLocaleString("en-GB") : "";
  const values = lines.flatMap(({ points }) => points.map(([, y]) => Math.log10(y)));
  const least = Math.floor(Math.min(0, ...values));
  const decades = Array.from({ length: Math.ceil(Math.max(1, ...values)) - least + 1 }, (_, at) => 10 ** (least + at));
  return draw(lines, ALL_TOPOLOGIES, "Forecast, not measured", {
    x: { type: "log", label: "Players", domain: [10, MOST_PLAYERS], tickFormat: powersOfTen, insetRight: 8 },
    y: { type: "log", label, domain: [decades[0], decades.at(-1)], ticks: decades, tickFormat: ",~g" },
    marks: [
      ...(limit ? [Plot.ruleY([limit]), Plot.text(["limit"], { y: limit, frameAnchor: "right", dy: 9 })] : []),
      ...lines.map(({ name, points }) => {
        const { colour, symbol } = lookOf(name, ALL_TOPOLOGIES);
        return Plot.dot(points.slice(-1), { stroke: colour, fill: "#fff", symbol, r: 4 });
      }),
    ],
  });
}

function maximaFigure(maxima: readonly Maximum[]): string {
  const byMap = [...Map.groupBy(maxima, ({ map }) => map)];
  const maps = byMap.map(([map]) => map);
  const lines = byMap.map(([name, own]) => ({
    name,
    points: own.map(({ proxies, forecast }) => [proxies, forecast.players] as const),
  }));
  const dots = maxima.map(({ map, proxies, measured }) => {
    const { colour, symbol } = lookOf(map, maps);
    const look = { stroke: colour, fill: measured?.reached ? colour : "#fff", symbol, r: 4.5 };
    return measured && Plot.dot([[proxies, measured.players]], look);
  });
  const reached = maxima.some(({ measured }) => measured?.reached) ? "Filled: reached" : "None was reached";
  return draw(lines, maps, `Dashed: forecast\nHollow: scaled from measured CPU time\n${reached}`, {
    x: { label: "Proxies", inset: 12, tickFormat: String },
    y: { label: "Most players", zero: true, insetTop: 40 },
    marks: [Plot.ruleY([0]), ...dots],
  });
}

export function figuresOf({ question, answers, maxima, models: [{ topology }] }: Forecast): Drawn[] {
  const busiest = (demands: Demands, read: (demand: Demands["proxy"]) => number): number =>
    Math.max(...Object.values(demands).map(read));
  const deployed = `with ${deploymentText(question)}, ${growthText(question)}`;
  const figures = [
    {
      name: "cpu",
      caption: `Forecast CPU time of the busiest process, ${deployed}.`,
      svg: growthFigure(
        answers,
        "Cores",
        ({ demands }) => busiest(demands, ({ cores }) => cores),
        question.limits.cores,
      ),
    },
    {
      name: "bandwidth",
      caption: `Forecast bandwidth that the busiest machine sends, ${deployed}.`,
      svg: growthFigure(
        answers,
        "Mbit/s",
        ({ demands }) => busiest(demands, (each) => each.outBytesPerS) / BYTES_PER_MEGABIT,
      ),
    },
    {
      name: "proxies",
      caption: `Forecast proxies needed, ${growthText(question)}. A line ends where ${MOST_PROCESSES} are not enough.`,
      svg: growthFigure(answers, "Proxies", ({ needs, demands }) =>
        needs.met && demands.proxy.cores > 0 ? needs.proxies : undefined,
      ),
    },
  ];
  const caption = `The most players in a ${topology} world, after Rokkatan's figure 9.`;
  return maxima ? [{ name: `most-players-${topology}`, caption, svg: maximaFigure(maxima) }, ...figures] : figures;
}
