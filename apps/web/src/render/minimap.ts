import type { Scene } from "@nearfield/client-core";
import { type Game, VIEW_HEIGHT_TILES, VIEW_WIDTH_TILES } from "@nearfield/rules";
import { type GameMap, type Point, Terrain } from "@nearfield/world";
import { blankCanvas, fill, INK, inked, line, oval, type Pen, slab } from "../art/brush.ts";
import { terrainAt } from "../art/ground.ts";
import { paintEmblem, teamLook } from "../art/teams.ts";
import { basesOf, flagsOf } from "../skins/landmarks.ts";
import type { Skin } from "../skins/skin.ts";
import { FRIEND_COLOUR } from "./avatars.ts";

/** The longer side, in canvas pixels. */
const SIZE_PX = 256;

const TERRAIN_RGBA: Record<number, readonly number[]> = {
  [Terrain.grass]: [104, 163, 82, 255],
  [Terrain.road]: [205, 183, 134, 255],
  [Terrain.forest]: [40, 98, 58, 255],
  [Terrain.water]: [62, 146, 200, 255],
  [Terrain.wall]: [108, 114, 132, 255],
};

function survey(map: GameMap, widthPx: number, heightPx: number): HTMLCanvasElement {
  const pen = blankCanvas(widthPx, heightPx, false);
  const image = pen.createImageData(widthPx, heightPx);
  for (let y = 0; y < heightPx; y++) {
    for (let x = 0; x < widthPx; x++) {
      const terrain = terrainAt(map, Math.floor((x * map.width) / widthPx), Math.floor((y * map.height) / heightPx));
      image.data.set(TERRAIN_RGBA[terrain] ?? [], (y * widthPx + x) * 4);
    }
  }
  pen.putImageData(image, 0, 0);
  return pen.canvas;
}

/** The whole map at a glance: who holds each flag, and the avatars that the player can see. */
export class Minimap {
  readonly #game: Game;
  readonly #skin: Skin;
  readonly #scale: number;
  readonly #pen: Pen;
  readonly #land: HTMLCanvasElement;
  /** The land with bases and flags, which change seldom. */
  readonly #chart: Pen;
  #charted: string | undefined;

  constructor(game: Game, skin: Skin) {
    const { width, height } = game.map;
    this.#game = game;
    this.#skin = skin;
    this.#scale = SIZE_PX / Math.max(width, height);
    const size = [Math.ceil(width * this.#scale), Math.ceil(height * this.#scale)] as const;
    this.#pen = blankCanvas(...size, false);
    this.#chart = blankCanvas(...size, false);
    this.#land = survey(game.map, ...size);
    this.#pen.drawImage(this.#land, 0, 0);
  }

  get canvas(): HTMLCanvasElement {
    return this.#pen.canvas;
  }

  draw(scene: Scene, holders: readonly (number | undefined)[], marks: readonly Point[], nowMs: number): void {
    const pen = this.#pen;
    const scale = this.#scale;
    if (this.#charted !== holders.join()) this.#drawChart(holders);
    pen.drawImage(this.#chart.canvas, 0, 0);
    const [width, height] = [VIEW_WIDTH_TILES * scale, VIEW_HEIGHT_TILES * scale];
    const { x, y } = scene.focus;
    line(pen, slab(x * scale - width / 2, y * scale - height / 2, width, height, 0), "#ffffffb0", 1.5);
    for (const avatar of scene.avatars) {
      pen.fillStyle = avatar.friend
        ? FRIEND_COLOUR
        : (this.#skin.appearance(avatar).color ?? teamLook(avatar.team).colour);
      if (avatar.alive) pen.fillRect(Math.round(avatar.x * scale) - 2, Math.round(avatar.y * scale) - 2, 4, 4);
    }
    for (const mark of marks) {
      line(pen, oval(mark.x * scale, mark.y * scale, 5 + ((nowMs / 50) % 14)), "#fff", 3);
      fill(pen, oval(mark.x * scale, mark.y * scale, 3), "#fff");
    }
    if (scene.self) inked(pen, oval(x * scale, y * scale, 4.5), "#fff", 4);
  }

  #drawChart(holders: readonly (number | undefined)[]): void {
    const pen = this.#chart;
    this.#charted = holders.join();
    pen.drawImage(this.#land, 0, 0);
    basesOf(this.#game).forEach((base, team) => {
      const at = { x: base.x * this.#scale, y: base.y * this.#scale, radius: 6.5 };
      inked(pen, slab(at.x - 10, at.y - 10, 20, 20, 5), teamLook(team).dark);
      paintEmblem(pen, team, at, "#fff");
    });
    flagsOf(this.#game).forEach((flag, index) => {
      const at = { x: flag.x * this.#scale, y: flag.y * this.#scale, radius: 7.5 };
      const team = holders[index];
      if (team === undefined) inked(pen, `M${at.x - 4} ${at.y + 7}v-14l11 4.5-9 4v5.5z`, "#dfe4ee");
      else paintEmblem(pen, team, at, teamLook(team).colour, INK);
    });
  }
}
