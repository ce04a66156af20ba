import { VIEW_HEIGHT_TILES, VIEW_WIDTH_TILES } from "@nearfield/rules";
import type { Point } from "@nearfield/world";

/** In CSS pixels. On a smaller screen the view is cropped rather than shrunk. */
const SMALLEST_TILE = 24;
/** A narrow screen shows this many tiles across, even though it then has more rows than a view. */
const LEAST_TILES_ACROSS = 16;

/**
 * Where tiles fall on the canvas. A tile is a whole number of canvas pixels and so is every position, which lets
 * sprites be copied without resampling: that is what keeps the page fast without a GPU.
 */
export class Camera {
  widthPx = 1;
  heightPx = 1;
  tilePx = 32;
  /** Canvas pixels to a CSS pixel. */
  density = 1;
  #leftPx = 0;
  #topPx = 0;

  /** Fills the screen with no more of the world than a client is told about, unless the screen is very narrow. */
  fit(cssWidth: number, cssHeight: number, density: number): void {
    this.density = density;
    this.widthPx = Math.max(1, Math.round(cssWidth * density));
    this.heightPx = Math.max(1, Math.round(cssHeight * density));
    const byHeight = Math.min(this.heightPx / VIEW_HEIGHT_TILES, Math.floor(this.widthPx / LEAST_TILES_ACROSS));
    const covering = Math.max(this.widthPx / VIEW_WIDTH_TILES, byHeight);
    this.tilePx = Math.ceil(Math.max(covering, SMALLEST_TILE * density));
  }

  centreOn(x: number, y: number): void {
    this.#leftPx = Math.round(x * this.tilePx) - (this.widthPx >> 1);
    this.#topPx = Math.round(y * this.tilePx) - (this.heightPx >> 1);
  }

  canvasX(x: number): number {
    return Math.round(x * this.tilePx) - this.#leftPx;
  }

  canvasY(y: number): number {
    return Math.round(y * this.tilePx) - this.#topPx;
  }

  get left(): number {
    return this.#leftPx / this.tilePx;
  }

  get top(): number {
    return this.#topPx / this.tilePx;
  }

  get right(): number {
    return (this.#leftPx + this.widthPx) / this.tilePx;
  }

  get bottom(): number {
    return (this.#topPx + this.heightPx) / this.tilePx;
  }

  shows({ x, y }: Point, marginTiles: number): boolean {
    const across = x > this.left - marginTiles && x < this.right + marginTiles;
    return across && y > this.top - marginTiles && y < this.bottom + marginTiles;
  }

  /** From tiles to CSS pixels within the canvas. */
  screenOf(x: number, y: number): Point {
    return { x: this.canvasX(x) / this.density, y: this.canvasY(y) / this.density };
  }

  tileAt(screen: Point): Point {
    const tilesPerCssPx = this.density / this.tilePx;
    return { x: this.left + screen.x * tilesPerCssPx, y: this.top + screen.y * tilesPerCssPx };
  }
}
