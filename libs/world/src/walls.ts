import { BoxShape, CircleShape, CollidePolygonCircle, Manifold, Transform } from "planck";
import { AVATAR_RADIUS_TILES, type GameMap, isWalkable, type Point, Terrain, terrainAt } from "./game-map.ts";
import { clamp, lengthOf } from "./geometry.ts";

const RADIUS = AVATAR_RADIUS_TILES;

/** Callers round positions to 1/1024 tile, which can leave an avatar just inside a corner. */
export const FIT_RADIUS = RADIUS - 2 / 1024;

/** Beside a wall a move is cut into steps this short, so that it follows the curve round a corner. */
export const CONTACT_STEP_TILES = 0.1;

/**
 * Collision between avatars, arrows and terrain.
 *
 * The tile grid is the broad phase: an avatar is narrower than a tile, so it can touch only the two tiles beside, and
 * the one across, the corner nearest to its centre. planck finds the contacts with those. No state outlives a call,
 * so a replay gives the same bits whatever ran before it.
 */
export class Walls {
  readonly #map: GameMap;
  readonly #tileShape = new BoxShape(0.5, 0.5);
  // planck wraps every polygon in a thin skin, which counts toward the contact distance.
  readonly #avatarShape = new CircleShape(RADIUS - this.#tileShape.m_radius);
  readonly #tileFrame = Transform.identity();
  readonly #avatarFrame = Transform.identity();
  readonly #contact = new Manifold();

  constructor(map: GameMap) {
    this.#map = map;
  }

  /** Moves an avatar by (dx, dy), sliding along walls. It never ends in a wall, nor further away than it asked. */
  slide(x: number, y: number, dx: number, dy: number, out: { x: number; y: number }): void {
    const toX = x + dx;
    const toY = y + dy;
    const open = this.#allWalkable(
      (dx < 0 ? toX : x) - RADIUS,
      (dy < 0 ? toY : y) - RADIUS,
      (dx < 0 ? x : toX) + RADIUS,
      (dy < 0 ? y : toY) + RADIUS,
    );
    out.x = open ? toX : x;
    out.y = open ? toY : y;
    if (open) return;

    const length = lengthOf(dx, dy);
    if (!Number.isFinite(length)) return;
    const steps = Math.ceil(length / CONTACT_STEP_TILES);
    for (let step = 0; step < steps; step++) this.#step(out, dx / steps, dy / steps, length / steps);
  }

  /** Whether an avatar can stand here. */
  fits(x: number, y: number): boolean {
    const column = Math.floor(x);
    const row = Math.floor(y);
    if (this.#blocked(column, row)) return false;
    const besideColumn = x - column < 0.5 ? column - 1 : column + 1;
    const besideRow = y - row < 0.5 ? row - 1 : row + 1;
    const gapX = 0.5 - Math.abs(x - column - 0.5);
    const gapY = 0.5 - Math.abs(y - row - 0.5);
    if (gapX < FIT_RADIUS && this.#blocked(besideColumn, row)) return false;
    if (gapY < FIT_RADIUS && this.#blocked(column, besideRow)) return false;
    return gapX * gapX + gapY * gapY >= FIT_RADIUS * FIT_RADIUS || !this.#blocked(besideColumn, besideRow);
  }

  /** Whether an avatar fits at every point of the straight line. */
  clearWalk(ax: number, ay: number, bx: number, by: number): boolean {
    if (!this.fits(ax, ay) || !this.fits(bx, by)) return false;
    const dx = bx - ax;
    const dy = by - ay;
    if (dx === 0 && dy === 0) return true;

    // Rows are taken from the start onward, so that a wall near the start ends the search early.
    const rowStep = dy < 0 ? -1 : 1;
    const endRow = Math.floor(by + rowStep * FIT_RADIUS) + rowStep;
    for (let row = Math.floor(ay - rowStep * FIT_RADIUS); row !== endRow; row += rowStep) {
      const xAbove = dy === 0 ? ax : ax + dx * clampShare((row - FIT_RADIUS - ay) / dy);
      const xBelow = dy === 0 ? bx : ax + dx * clampShare((row + 1 + FIT_RADIUS - ay) / dy);
      const lastColumn = Math.floor(Math.max(xAbove, xBelow) + FIT_RADIUS);
      for (let column = Math.floor(Math.min(xAbove, xBelow) - FIT_RADIUS); column <= lastColumn; column++) {
        if (this.#blocked(column, row) && walkTouchesTile(column - ax, row - ay, dx, dy)) return false;
      }
    }
    return true;
  }

  /** How far an arrow flies along a unit vector before forest, wall or the map's edge stops it. */
  shotRange(x: number, y: number, dirX: number, dirY: number, maxTiles: number): number {
    let column = Math.floor(x);
    let row = Math.floor(y);
    let range = 0;
    while (range < maxTiles) {
      const terrain = terrainAt(this.#map, column, row);
      if (terrain === Terrain.forest || terrain === Terrain.wall) return range;
      const toNextColumn = dirX === 0 ? Infinity : Math.abs((column + (dirX > 0 ? 1 : 0) - x) / dirX);
      const toNextRow = dirY === 0 ? Infinity : Math.abs((row + (dirY > 0 ? 1 : 0) - y) / dirY);
      if (toNextColumn < toNextRow) column += Math.sign(dirX);
      else row += Math.sign(dirY);
      range = Math.min(toNextColumn, toNextRow);
    }
    return maxTiles;
  }

  /** Whether no forest or wall stands on the straight line. Two that meet at a corner leave no gap. */
  inSight(from: Point, to: Point): boolean {
    const dx = to.x - from.x;
    const dy = to.y - from.y;
    const tiles = lengthOf(dx, dy);
    return tiles === 0 || this.shotRange(from.x, from.y, dx / tiles, dy / tiles, tiles) >= tiles;
  }

  #blocked(column: number, row: number): boolean {
    return !isWalkable(terrainAt(this.#map, column, row));
  }

  #allWalkable(left: number, top: number, right: number, bottom: number): boolean {
    const { terrain, width, height } = this.#map;
    if (!(left >= 0 && top >= 0 && right < width && bottom < height)) return false;
    const lastColumn = right | 0;
    const lastRow = bottom | 0;
    for (let row = top | 0; row <= lastRow; row++) {
      for (let column = left | 0; column <= lastColumn; column++) {
        if (!isWalkable(terrain[row * width + column] as number)) return false;
      }
    }
    return true;
  }

  #step(position: { x: number; y: number }, dx: number, dy: number, length: number): void {
    const centre = this.#avatarFrame.p;
    centre.x = position.x + dx;
    centre.y = position.y + dy;
    const column = Math.floor(centre.x);
    const row = Math.floor(centre.y);
    if (this.#blocked(column, row)) return;

    // A blocked side hides the corner behind it, so the seam between two wall tiles is never a contact.
    const besideColumn = centre.x - column < 0.5 ? column - 1 : column + 1;
    const besideRow = centre.y - row < 0.5 ? row - 1 : row + 1;
    const blockedInX = this.#blocked(besideColumn, row);
    const blockedInY = this.#blocked(column, besideRow);
    if (blockedInX) this.#pushOutOf(besideColumn, row);
    if (blockedInY) this.#pushOutOf(column, besideRow);
    if (!blockedInX && !blockedInY && this.#blocked(besideColumn, besideRow)) this.#pushOutOf(besideColumn, besideRow);

    // A push off a corner can lengthen the step by up to 1%, which a speed check would notice.
    const movedX = centre.x - position.x;
    const movedY = centre.y - position.y;
    const moved = lengthOf(movedX, movedY);
    const share = moved > length ? length / moved : 1;
    position.x += movedX * share;
    position.y += movedY * share;
  }

  #pushOutOf(column: number, row: number): void {
    const tile = this.#tileFrame.p;
    tile.x = column + 0.5;
    tile.y = row + 0.5;
    CollidePolygonCircle(this.#contact, this.#tileShape, this.#tileFrame, this.#avatarShape, this.#avatarFrame);
    if (this.#contact.pointCount === 0) return;

    const { localNormal: normal, localPoint: surface } = this.#contact;
    const centre = this.#avatarFrame.p;
    const depth = RADIUS - (centre.x - tile.x - surface.x) * normal.x - (centre.y - tile.y - surface.y) * normal.y;
    centre.x += normal.x * depth;
    centre.y += normal.y * depth;
  }
}

function clampShare(share: number): number {
  return clamp(share, 0, 1);
}

/**
 * Whether a walk from the origin to (dx, dy), both of whose ends fit, touches the tile with this top left corner.
 * Such a walk either grazes a corner or crosses the tile, and then it also comes close to the tile's centre.
 */
function walkTouchesTile(left: number, top: number, dx: number, dy: number): boolean {
  return (
    passesWithin(0.5 + FIT_RADIUS, left + 0.5, top + 0.5, dx, dy) ||
    passesWithin(FIT_RADIUS, left, top, dx, dy) ||
    passesWithin(FIT_RADIUS, left + 1, top, dx, dy) ||
    passesWithin(FIT_RADIUS, left, top + 1, dx, dy) ||
    passesWithin(FIT_RADIUS, left + 1, top + 1, dx, dy)
  );
}

function passesWithin(radius: number, x: number, y: number, dx: number, dy: number): boolean {
  const share = clampShare((x * dx + y * dy) / (dx * dx + dy * dy));
  const offX = x - dx * share;
  const offY = y - dy * share;
  return offX * offX + offY * offY < radius * radius;
}
