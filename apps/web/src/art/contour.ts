import { POINTS_PER_TILE } from "./brush.ts";
import { scatter } from "./noise.ts";

export interface TileRange {
  readonly left: number;
  readonly top: number;
  /** Exclusive, as is `bottom`. */
  readonly right: number;
  readonly bottom: number;
}

export interface Contour {
  readonly area: Path2D;
  readonly edge: Path2D;
}

/** Clockwise from the top left. */
const CORNERS = [
  [0, 0],
  [1, 0],
  [1, 1],
  [0, 1],
] as const;

/** A rounded outline, in points, of the tiles for which `inside` holds: marching squares between tile centres. */
export function contour(range: TileRange, inside: (x: number, y: number) => boolean): Contour | undefined {
  const area = new Path2D();
  const edge = new Path2D();
  const point = (tiles: number): number => (tiles + 0.5) * POINTS_PER_TILE;
  let found = false;
  for (let y = range.top; y < range.bottom; y++) {
    for (let x = range.left; x < range.right; x++) {
      const corners = CORNERS.map(([dx, dy]) => inside(x + dx, y + dy));
      const first = corners.indexOf(true);
      if (first < 0) continue;
      found = true;
      let exit = { x: 0, y: 0 };
      for (let step = 0; step < 4; step++) {
        const from = (first + step) % 4;
        const to = (from + 1) % 4;
        const [fromX, fromY] = CORNERS[from] ?? CORNERS[0];
        const [toX, toY] = CORNERS[to] ?? CORNERS[0];
        if (step === 0) area.moveTo(point(x + fromX), point(y + fromY));
        if (corners[from] !== corners[to]) {
          const wobble = (scatter(2 * x + fromX + toX, 2 * y + fromY + toY, 9) - 0.5) * 0.14;
          const crossing = {
            x: point(x + (fromX === toX ? fromX : 0.5 + wobble)),
            y: point(y + (fromY === toY ? fromY : 0.5 + wobble)),
          };
          if (corners[from]) {
            exit = crossing;
            area.lineTo(exit.x, exit.y);
          } else {
            const bendX = (exit.x + crossing.x) * 0.25 + point(x + 0.5) * 0.5;
            const bendY = (exit.y + crossing.y) * 0.25 + point(y + 0.5) * 0.5;
            edge.moveTo(exit.x, exit.y);
            for (const path of [area, edge]) path.quadraticCurveTo(bendX, bendY, crossing.x, crossing.y);
          }
        }
        if (corners[to]) area.lineTo(point(x + toX), point(y + toY));
      }
    }
  }
  return found ? { area, edge } : undefined;
}
