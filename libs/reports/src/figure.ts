/** Figures for print: each is one SVG with its own legend, in which shape repeats whatever colour says. */
import type { Estimate } from "@nearfield/lab";
import { MODES } from "@nearfield/rules";
import { armOf, type Case, describeParameters } from "@nearfield/sweeps/results";
import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";
import { parameterLabel } from "./labels.ts";

interface Look {
  readonly colour: string;
  readonly symbol: Plot.SymbolName;
}

/** Colours from Okabe and Ito's palette for colour-blind readers. */
const LOOKS: readonly Look[] = [
  { colour: "#d55e00", symbol: "square" },
  { colour: "#0072b2", symbol: "triangle" },
  { colour: "#009e73", symbol: "circle" },
  { colour: "#cc79a7", symbol: "diamond" },
  { colour: "#000000", symbol: "cross" },
  { colour: "#e69f00", symbol: "star" },
  { colour: "#56b4e9", symbol: "wye" },
];

const WIDTH_PX = 520;
export const CURVES_LEFT_PX = 72;
/** Curves stand this far apart sideways, so that equal values do not hide each other. */
const DODGE_PX = 6;
const LEGEND_ROW_PX = 18;
const FONT_PX = 13;
/** No layout engine measures text here, so margins allow this much for each character. */
const CHARACTER_PX = 7.2;
const LABEL_LIMIT = 34;

export interface Point extends Estimate, Pick<Case, "mode" | "variant" | "parameters"> {}

export interface Figure {
  readonly points: readonly Point[];
  /** With its unit. */
  readonly label: string;
  /** The numeric parameter to draw curves along. Without one, each case has a row. */
  readonly along: string | undefined;
  /** Every mode or variant of the sweep, so that each has one look in all figures. */
  readonly arms: readonly string[];
}

export function lookOf(arm: string, arms: readonly string[]): Look {
  const order: readonly string[] = arms.every((each) => MODES.some((mode) => mode === each)) ? MODES : arms;
  return LOOKS[order.indexOf(arm) % LOOKS.length] as Look;
}

function shorten(label: string): string {
  const characters = [...label];
  return characters.length > LABEL_LIMIT ? `${characters.slice(0, LABEL_LIMIT - 1).join("")}…` : label;
}

function rows(figure: Figure): Plot.PlotOptions {
  const { points, label, arms } = figure;
  const colourOf = (point: Point): string => lookOf(armOf(point), arms).colour;
  const symbolOf = (point: Point): Plot.SymbolName => lookOf(armOf(point), arms).symbol;
  const names = points.map((point) => {
    const parameters = Object.entries(point.parameters).map(([key, value]) => describeParameters({ [key]: value }));
    return [armOf(point), ...parameters].map(shorten);
  });
  const lines = names.flat();
  const rowPx = 18 + (15 * lines.length) / names.length;
  const y = (_: Point, index: number): number => index;
  return {
    height: 62 + rowPx * points.length,
    marginTop: 8,
    marginLeft: 18 + CHARACTER_PX * Math.max(...lines.map((line) => line.length)),
    x: { label, grid: true, nice: true, zero: true, ticks: 5, inset: 8, labelOffset: 40 },
    y: {
      type: "point",
      label: null,
      tickSize: 0,
      tickFormat: (index: number) => names[index]?.join("\n") ?? "",
    },
    marks: [
      Plot.ruleX([0]),
      Plot.ruleY(
        points.map((point) => (point.low === null ? { ...point, low: Number.NaN } : point)),
        { y, x1: "low", x2: "high", stroke: colourOf, strokeWidth: 1.5, marker: "tick" },
      ),
      Plot.dot(points, { y, x: "mean", fill: colourOf, symbol: symbolOf, r: 4 }),
    ],
  };
}

/** Drawn with marks, since Plot's own legend is HTML and would be missing from the download. */
export function legend(shown: readonly string[], arms: readonly string[]): { marks: Plot.Markish[]; heightPx: number } {
  const entryPx = 34 + CHARACTER_PX * Math.max(...shown.map((arm) => shorten(arm).length));
  const perRow = Math.max(1, Math.floor((WIDTH_PX - CURVES_LEFT_PX) / entryPx));
  const heightPx = LEGEND_ROW_PX * Math.ceil(shown.length / perRow) + 20;
  const marks = shown.flatMap((arm, index) => {
    const dx = 8 + (index % perRow) * entryPx;
    const dy = 14 + Math.floor(index / perRow) * LEGEND_ROW_PX - heightPx;
    const place = { frameAnchor: "top-left", facet: "super", dy } as const;
    const { colour, symbol } = lookOf(arm, arms);
    return [
      Plot.dot([arm], { ...place, dx, fill: colour, symbol, r: 4 }),
      Plot.text([shorten(arm)], { ...place, dx: dx + 11, lineAnchor: "middle" }),
    ];
  });
  return { marks, heightPx };
}

function curves(figure: Figure, along: string): Plot.PlotOptions {
  const { points, label, arms } = figure;
  const shown = [...new Set(points.map(armOf))];
  const key = legend(shown, arms);
  const x = ({ parameters }: Point): number => parameters[along] as number;
  const panelOf = ({ parameters: { [along]: _, ...others } }: Point): string => describeParameters(others);
  const panels = [...new Set(points.map(panelOf))];
  const facet = panels[0] === "" ? {} : { fy: panelOf };
  const places = [...new Set(points.map(x))];
  const curve = (arm: string, index: number): Plot.Markish[] => {
    const own = points.filter((point) => armOf(point) === arm).sort((a, b) => x(a) - x(b));
    const { colour, symbol } = lookOf(arm, arms);
    const place = { ...facet, x, dx: (index - (shown.length - 1) / 2) * DODGE_PX };
    const bounded = own.filter(({ low }) => low !== null);
    return [
      Plot.line(own, { ...place, y: "mean", stroke: colour, strokeWidth: 1.5 }),
      Plot.ruleX(bounded, { ...place, y1: "low", y2: "high", stroke: colour, strokeWidth: 1.2, marker: "tick" }),
      Plot.dot(own, { ...place, y: "mean", fill: colour, symbol, r: 4 }),
    ];
  };
  return {
    height: 52 + key.heightPx + (panels.length > 1 ? 170 : 250) * panels.length,
    marginTop: key.heightPx,
    marginLeft: CURVES_LEFT_PX,
    x: {
      label: parameterLabel(along),
      inset: 10 + (shown.length * DODGE_PX) / 2,
      labelOffset: 40,
      ...(places.length <= 6 ? { ticks: places, tickFormat: String } : {}),
    },
    y: {
      label,
      grid: true,
      nice: true,
      zero: true,
      ticks: 5,
      labelAnchor: "center",
      labelArrow: "none",
      insetTop: facet.fy ? 22 : 0,
    },
    ...(facet.fy ? { fy: { domain: panels, axis: null } } : {}),
    marks: [
      Plot.ruleY([0]),
      ...shown.flatMap(curve),
      facet.fy && Plot.text(panels, { fy: (panel) => panel, frameAnchor: "top-left", dx: 6, fontWeight: "bold" }),
      ...key.marks,
    ],
  };
}

/** A complete SVG document. */
export function svgOf(options: Plot.PlotOptions): string {
  const { document } = parseHTML("<html></html>");
  const svg = Plot.plot({
    ...options,
    document,
    width: WIDTH_PX,
    marginBottom: 48,
    marginRight: 24,
    x: { ...options.x, labelAnchor: "center", labelArrow: "none" },
    color: { type: "identity" },
  });
  // Drawing programs and LaTeX read attributes, and many pass over a style sheet.
  svg.querySelector("style")?.remove();
  const attributes = {
    xmlns: "http://www.w3.org/2000/svg",
    "font-family": "Helvetica, Arial, sans-serif",
    "font-size": `${FONT_PX}`,
    color: "#000",
  };
  for (const [name, value] of Object.entries(attributes)) svg.setAttribute(name, value);
  return svg.outerHTML;
}

export function drawFigure(figure: Figure): string {
  return svgOf(figure.along === undefined ? rows(figure) : curves(figure, figure.along));
}
