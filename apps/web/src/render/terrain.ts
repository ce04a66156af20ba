import { type GameMap, Terrain } from "@nearfield/world";
import type { Texture } from "pixi.js";
import { blankCanvas } from "../art/brush.ts";
import { GroundPainter, terrainAt } from "../art/ground.ts";
import { scatter } from "../art/noise.ts";
import { RIPPLE } from "../art/signs.ts";
import type { Stage } from "./stage.ts";
import { TextureCache, textureOf } from "./texture-cache.ts";

const CHUNK_TILES = 8;
/** A view touches at most 24 chunks, and 35 with the margin. Memory does not grow with the map. */
const CHUNK_LIMIT = 64;
const AHEAD_TILES = 3;
const RIPPLE_SPACING_TILES = 2;

/** The ground, in chunks that are painted shortly before they come into view. It serves one tile size. */
export class TerrainLayer {
  readonly #map: GameMap;
  readonly #tilePx: number;
  readonly #painter: GroundPainter;
  readonly #chunks = new TextureCache<string>();

  constructor(map: GameMap, tilePx: number) {
    this.#map = map;
    this.#tilePx = tilePx;
    this.#painter = new GroundPainter(map, tilePx);
  }

  draw(stage: Stage, nowMs: number): void {
    const { left, top, right, bottom } = stage.camera;
    const snap = (tiles: number): number => Math.floor(tiles / CHUNK_TILES) * CHUNK_TILES;
    let mayPaintAhead = true;
    for (let y = snap(top - AHEAD_TILES); y < bottom + AHEAD_TILES; y += CHUNK_TILES) {
      for (let x = snap(left - AHEAD_TILES); x < right + AHEAD_TILES; x += CHUNK_TILES) {
        const visible = x + CHUNK_TILES > left && x < right && y + CHUNK_TILES > top && y < bottom;
        let texture = this.#chunks.get(`${x},${y}`);
        if (!texture && (visible || mayPaintAhead)) {
          texture = this.#chunks.add(`${x},${y}`, this.#paint(x, y));
          mayPaintAhead = false;
        }
        if (texture && visible) stage.putTexture(texture, x, y);
      }
    }
    this.#chunks.endFrame(CHUNK_LIMIT);
    this.#ripples(stage, nowMs);
  }

  destroy(): void {
    this.#chunks.endFrame(0);
  }

  #paint(left: number, top: number): Texture {
    const pen = blankCanvas(CHUNK_TILES * this.#tilePx, CHUNK_TILES * this.#tilePx, false);
    this.#painter.paint(pen, { left, top, right: left + CHUNK_TILES, bottom: top + CHUNK_TILES });
    return textureOf(pen.canvas);
  }

  #ripples(stage: Stage, nowMs: number): void {
    const { left, top, right, bottom } = stage.camera;
    const wet = (x: number, y: number): boolean => terrainAt(this.#map, x, y) === Terrain.water;
    const snap = (tiles: number): number => Math.floor(tiles / RIPPLE_SPACING_TILES) * RIPPLE_SPACING_TILES;
    for (let y = snap(top); y <= bottom; y += RIPPLE_SPACING_TILES) {
      for (let x = snap(left); x <= right; x += RIPPLE_SPACING_TILES) {
        if (!(wet(x, y) && wet(x - 1, y) && wet(x, y - 1) && wet(x - 1, y - 1))) continue;
        const phase = (nowMs / 5000 + scatter(x, y, 12)) % 1;
        if (phase > 0.5) continue;
        const ripple = stage.put(RIPPLE, x - 0.25 + phase, y + scatter(x, y, 13) - 0.5);
        ripple.alpha = Math.sin(phase * 2 * Math.PI) * 0.7;
      }
    }
  }
}
