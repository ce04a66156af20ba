/** The drawing style: flat shapes with one dark outline. All art is measured in points, 32 to a tile. */

export const POINTS_PER_TILE = 32;
export const TAU = Math.PI * 2;
export const INK = "#1d2033";
export const FONT = `"Trebuchet MS", "Segoe UI", system-ui, "Noto Sans", sans-serif`;

export type Pen = CanvasRenderingContext2D;

/** Left, top, width and height in points, from the picture's origin. */
export type Box = readonly [number, number, number, number];

/** A drawing at no particular resolution. Pictures with the same key look the same. */
export interface Picture {
  readonly key: string;
  readonly box: Box | (() => Box);
  paint(pen: Pen): void;
}

export function blankCanvas(widthPx: number, heightPx: number, alpha = true): Pen {
  const canvas = document.createElement("canvas");
  canvas.width = widthPx;
  canvas.height = heightPx;
  const pen = canvas.getContext("2d", { alpha });
  if (!pen) throw new Error("This browser cannot draw on a canvas.");
  return pen;
}

export interface Print {
  readonly canvas: HTMLCanvasElement;
  /** Whole pixels from the canvas's corner to the origin, so that a print can be copied without resampling. */
  readonly originX: number;
  readonly originY: number;
}

export function print(picture: Picture, tilePx: number): Print {
  const scale = tilePx / POINTS_PER_TILE;
  const [left, top, width, height] = typeof picture.box === "function" ? picture.box() : picture.box;
  const originX = Math.ceil(-left * scale);
  const originY = Math.ceil(-top * scale);
  const pen = blankCanvas(originX + Math.ceil((left + width) * scale), originY + Math.ceil((top + height) * scale));
  pen.setTransform(scale, 0, 0, scale, originX, originY);
  pen.lineJoin = "round";
  pen.lineCap = "round";
  picture.paint(pen);
  return { canvas: pen.canvas, originX, originY };
}

/** A shape is SVG path data or a path. */
export type Shape = string | Path2D;

function pathOf(shape: Shape): Path2D {
  return typeof shape === "string" ? new Path2D(shape) : shape;
}

export function fill(pen: Pen, shape: Shape, colour: string | CanvasGradient): void {
  pen.fillStyle = colour;
  pen.fill(pathOf(shape));
}

export function line(pen: Pen, shape: Shape, colour: string, width: number): void {
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.stroke(pathOf(shape));
}

export function inked(pen: Pen, shape: Shape, colour: string, outline = 2.8): void {
  const path = pathOf(shape);
  line(pen, path, INK, outline);
  fill(pen, path, colour);
}

export function inkedLine(pen: Pen, shape: Shape, colour: string, width: number): void {
  line(pen, shape, INK, width + 2.4);
  line(pen, shape, colour, width);
}

export function oval(x: number, y: number, radiusX: number, radiusY = radiusX): Path2D {
  const path = new Path2D();
  path.ellipse(x, y, radiusX, radiusY, 0, 0, TAU);
  return path;
}

export function slab(x: number, y: number, width: number, height: number, radius: number): Path2D {
  const path = new Path2D();
  path.roundRect(x, y, width, height, radius);
  return path;
}

/** `colour` is `#rrggbb`. */
export function glow(pen: Pen, x: number, y: number, radius: number, colour: string): void {
  const gradient = pen.createRadialGradient(x, y, 0, x, y, radius);
  gradient.addColorStop(0, `${colour}dd`);
  gradient.addColorStop(1, `${colour}00`);
  fill(pen, oval(x, y, radius), gradient);
}

export function groundShadow(pen: Pen, y: number, radius: number): void {
  fill(pen, oval(0, y, radius, radius * 0.45), "#10281c50");
}
