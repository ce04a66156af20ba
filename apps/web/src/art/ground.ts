import { type GameMap, Terrain } from "@nearfield/world";
import { fill, line, type Pen, type Picture, POINTS_PER_TILE, type Print, print } from "./brush.ts";
import { contour, type TileRange } from "./contour.ts";
import { scatter, swell } from "./noise.ts";
import { BROADLEAVES, CONIFERS, FLOWERS, masonry, OPEN, PEBBLES, paving, TUFTS } from "./scenery.ts";

/** Past the map's edge there is forest. */
export function terrainAt(map: GameMap, x: number, y: number): number {
  const within = x >= 0 && y >= 0 && x < map.width && y < map.height;
  return (within ? map.terrain[y * map.width + x] : undefined) ?? Terrain.forest;
}

function choose(pictures: readonly Picture[], x: number, y: number): Picture {
  return pictures[Math.floor(scatter(x, y, 1) * pictures.length)] as Picture;
}

/** Paints any part of a map at one resolution. Parts painted separately meet without a seam. */
export class GroundPainter {
  readonly #map: GameMap;
  readonly #tilePx: number;
  readonly #prints = new Map<string, Print>();

  constructor(map: GameMap, tilePx: number) {
    this.#map = map;
    this.#tilePx = tilePx;
  }

  /** Covers the pen's canvas with `part`. */
  paint(pen: Pen, part: TileRange): void {
    // Shores and treetops reach this far from their own tile.
    const range = { left: part.left - 2, top: part.top - 2, right: part.right + 1, bottom: part.bottom + 2 };
    const scale = this.#tilePx / POINTS_PER_TILE;
    pen.resetTransform();
    pen.fillStyle = "#78b957";
    pen.fillRect(0, 0, pen.canvas.width, pen.canvas.height);
    pen.setTransform(scale, 0, 0, scale, -part.left * this.#tilePx, -part.top * this.#tilePx);
    pen.lineCap = "round";
    this.#surfaces(pen, range);
    pen.setTransform(1, 0, 0, 1, -part.left * this.#tilePx, -part.top * this.#tilePx);
    this.#eachTile(range, (x, y) => this.#litter(pen, x, y));
    this.#pavings(pen, range);
    this.#eachTile(range, (x, y) => this.#wall(pen, x, y));
    this.#eachTile(range, (x, y) => this.#tree(pen, x, y));
  }

  #is(terrain: number, x: number, y: number): boolean {
    return terrainAt(this.#map, x, y) === terrain;
  }

  #eachTile(range: TileRange, visit: (x: number, y: number) => void): void {
    for (let y = range.top; y < range.bottom; y++) for (let x = range.left; x < range.right; x++) visit(x, y);
  }

  #stamp(pen: Pen, picture: Picture, x: number, y: number): void {
    const printed = this.#prints.get(picture.key) ?? print(picture, this.#tilePx);
    this.#prints.set(picture.key, printed);
    const left = Math.round(x * this.#tilePx) - printed.originX;
    pen.drawImage(printed.canvas, left, Math.round(y * this.#tilePx) - printed.originY);
  }

  #surfaces(pen: Pen, range: TileRange): void {
    const lushness = (x: number, y: number): number => swell(x, y, 7, 2) * 0.7 + swell(x, y, 3, 3) * 0.3;
    const pale = contour(range, (x, y) => lushness(x, y) > 0.58);
    if (pale) fill(pen, pale.area, "#81c05c");
    const deep = contour(range, (x, y) => lushness(x, y) < 0.38);
    if (deep) fill(pen, deep.area, "#70b153");

    const forest = contour(range, (x, y) => this.#is(Terrain.forest, x, y));
    if (forest) {
      line(pen, forest.edge, "#5f9f4b", 22);
      fill(pen, forest.area, "#35703d");
    }
    const road = contour(range, (x, y) => this.#is(Terrain.road, x, y));
    if (road) {
      fill(pen, road.area, "#d9bf8a");
      line(pen, road.edge, "#c5a971", 4);
    }
    const water = contour(range, (x, y) => this.#is(Terrain.water, x, y));
    if (water) {
      line(pen, water.edge, "#e9d9a4", 18);
      fill(pen, water.area, "#3896cf");
      pen.save();
      pen.clip(water.area);
      line(pen, water.edge, "#45a8da", 52);
      line(pen, water.edge, "#68c6e6", 20);
      pen.restore();
      line(pen, water.edge, "#f0fcff", 3);
    }
  }

  #litter(pen: Pen, x: number, y: number): void {
    const chance = scatter(x, y, 4);
    const atX = x + 0.3 + scatter(x, y, 5) * 0.4;
    const atY = y + 0.3 + scatter(x, y, 6) * 0.4;
    if (this.#is(Terrain.road, x, y) && chance < 0.2) this.#stamp(pen, PEBBLES, atX, atY);
    if (!this.#is(Terrain.grass, x, y)) return;
    if (chance < 0.2) this.#stamp(pen, choose(TUFTS, x, y), atX, atY);
    else if (chance < 0.4 && swell(x, y, 5, 7) > 0.7) this.#stamp(pen, choose(FLOWERS, x, y), atX, atY);
  }

  #pavings(pen: Pen, range: TileRange): void {
    for (const [places, rings] of [
      [this.#map.bases, 4],
      [this.#map.flags, 2],
    ] as const) {
      for (const { x, y } of places) {
        const near = x > range.left - 3 && x < range.right + 3 && y > range.top - 3 && y < range.bottom + 3;
        if (near) this.#stamp(pen, paving(rings), x, y);
      }
    }
  }

  #wall(pen: Pen, x: number, y: number): void {
    if (!this.#is(Terrain.wall, x, y)) return;
    const side = (dx: number, dy: number, bit: number): number => (this.#is(Terrain.wall, x + dx, y + dy) ? 0 : bit);
    const open = side(0, -1, OPEN.north) | side(1, 0, OPEN.east) | side(0, 1, OPEN.south) | side(-1, 0, OPEN.west);
    if (open & OPEN.south) {
      pen.fillStyle = "#10281c40";
      pen.fillRect(x * this.#tilePx, (y + 1) * this.#tilePx, this.#tilePx, Math.round(this.#tilePx / 4));
    }
    this.#stamp(pen, masonry(open, Math.floor(scatter(x, y, 8) * 3)), x, y);
  }

  #tree(pen: Pen, x: number, y: number): void {
    const forest = (dx: number, dy: number): boolean => this.#is(Terrain.forest, x + dx, y + dy);
    if (!forest(0, 0)) return;
    // Every tile on the forest's edge has its tree, so that what blocks the way can be seen.
    const inner = forest(1, 0) && forest(-1, 0) && forest(0, 1) && forest(0, -1);
    if (inner && (x + y) % 2 !== 0) return;
    const species = swell(x, y, 9, 10) + scatter(x, y, 11) * 0.3 > 0.68 ? CONIFERS : BROADLEAVES;
    this.#stamp(pen, choose(species, x, y), x + 0.35 + scatter(x, y, 5) * 0.3, y + 0.45 + scatter(x, y, 6) * 0.25);
  }
}
