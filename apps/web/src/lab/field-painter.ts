/** Draws the field as a spectator holds it, and over it what only an outside observer knows. */

import type { SceneAvatar } from "@nearfield/client-core";
import { type BattleState, type ClassName, USUAL_TUNING } from "@nearfield/games/battle";
import { WALK_TILES_PER_S } from "@nearfield/rules";
import type { GameMap, Point } from "@nearfield/world";
import { blankCanvas, FONT, fill, INK, line, oval, type Pen, type Picture, type Print, print } from "../art/brush.ts";
import { GroundPainter } from "../art/ground.ts";
import { gravestone } from "../art/props.ts";
import { HEALTH_STEPS, plate, SLASH } from "../art/signs.ts";
import { STRIDE_FRAMES } from "../art/walker.ts";
import { figure } from "../skins/battle/figures.ts";
import { TREASURE } from "../skins/treasure/chest.ts";
import { ALARM_COLOUR, LEASE_COLOUR, SITES } from "./looks.ts";
import { DUPLICATE_SHOWN_MS, type FieldView, type PlayerView, type Swing } from "./trial.ts";

/** Three fields side by side are small, so figures and chests are drawn larger than life. */
const ENLARGED = 1.3;
/** The fight is one of warriors, with the usual numbers. */
const FULL_HEALTH = USUAL_TUNING.warrior.health;
const STRIDE_FRAME_MS = 80;
/** A gap narrower than this is hidden by the figure. */
const VISIBLE_GAP_TILES = 0.15;
const DELAY_SHOWN_MS = 600;
/** A blow that is unanswered for this long has missed. */
const SWING_SHOWN_MS = 1200;

export class FieldPainter {
  readonly #pen: Pen;
  readonly #tilePx: number;
  readonly #ground: HTMLCanvasElement;
  readonly #prints = new Map<string, Print>();

  constructor(pen: Pen, map: GameMap) {
    const { width, height } = pen.canvas;
    this.#pen = pen;
    this.#tilePx = width / map.width;
    const ground = blankCanvas(width, height, false);
    new GroundPainter(map, this.#tilePx).paint(ground, { left: 0, top: 0, right: map.width, bottom: map.height });
    // Dusk, so that the overlays stand out.
    ground.resetTransform();
    ground.fillStyle = "#141b2db0";
    ground.fillRect(0, 0, width, height);
    this.#ground = ground.canvas;
  }

  paint({ players, treasures = [], asked = [], duplicates = [], signs = [], swings, nowMs }: FieldView): void {
    const pen = this.#pen;
    pen.resetTransform();
    pen.drawImage(this.#ground, 0, 0);
    pen.scale(this.#tilePx, this.#tilePx);
    pen.lineCap = "round";
    pen.lineJoin = "round";
    for (const player of players) this.#lease(player);
    for (const treasure of treasures) {
      if (treasure.leased) line(pen, oval(treasure.x, treasure.y, 0.65), LEASE_COLOUR, 0.13);
      this.#stamp(TREASURE, treasure);
    }
    for (const player of players) this.#ghost(player);
    for (const player of players.toSorted((a, b) => a.shown.y - b.shown.y)) {
      const { className, facing, moving, alive, health, x, y } = player.shown as SceneAvatar<BattleState>;
      const team = SITES[player.site]?.team ?? 0;
      if (!alive) {
        this.#stamp(gravestone(team), player.shown);
        continue;
      }
      const stride = moving ? Math.floor(nowMs / STRIDE_FRAME_MS) % STRIDE_FRAMES : -1;
      const pose = { left: Math.cos(facing) < 0, away: Math.sin(facing) < -0.7, stride, struck: false };
      this.#stamp(figure(className as ClassName, team, pose), player.shown);
      const steps = Math.ceil((health / FULL_HEALTH) * HEALTH_STEPS);
      if (swings) this.#stamp(plate(team, steps, false), { x, y: y - 1.9 });
    }
    for (const { truth, leaseLeftMs } of players) {
      if (leaseLeftMs > 0) this.#caption("lease", { x: truth.x, y: truth.y + 1.4 }, LEASE_COLOUR);
    }
    for (const sign of signs) this.#caption(sign.text, sign, "#dfe4ee");
    for (const swing of swings ?? []) this.#swing(swing, nowMs);
    for (const { x, y } of asked) this.#caption("asking the server", { x, y: y - 2 }, "#fff");
    for (const duplicate of duplicates) this.#alarm(duplicate, (nowMs - duplicate.atMs) / DUPLICATE_SHOWN_MS);
  }

  #stamp(picture: Picture, { x, y }: Point): void {
    const tilePx = this.#tilePx;
    const printed = this.#prints.get(picture.key) ?? print(picture, tilePx * ENLARGED);
    this.#prints.set(picture.key, printed);
    const { canvas, originX, originY } = printed;
    this.#pen.drawImage(
      canvas,
      x - originX / tilePx,
      y - originY / tilePx,
      canvas.width / tilePx,
      canvas.height / tilePx,
    );
  }

  /** The circle is as far as the player can walk before the lease runs out. */
  #lease({ truth, leaseLeftMs }: PlayerView): void {
    if (leaseLeftMs <= 0) return;
    const reach = oval(truth.x, truth.y, 0.6 + (leaseLeftMs / 1000) * WALK_TILES_PER_S);
    fill(this.#pen, reach, `${LEASE_COLOUR}2c`);
    line(this.#pen, reach, LEASE_COLOUR, 0.08);
  }

  #ghost({ shown, truth, site }: PlayerView): void {
    const pen = this.#pen;
    if (!shown.alive || Math.hypot(shown.x - truth.x, shown.y - truth.y) < VISIBLE_GAP_TILES) return;
    line(pen, `M${shown.x} ${shown.y}L${truth.x} ${truth.y}`, ALARM_COLOUR, 0.22);
    pen.globalAlpha = 0.75;
    this.#stamp(
      figure(shown.className as ClassName, SITES[site]?.team ?? 0, {
        left: false,
        away: false,
        stride: -1,
        struck: true,
      }),
      truth,
    );
    pen.globalAlpha = 1;
  }

  /** The arc stays until the verdict, so that its wait can be seen, and then the wait is given in figures. */
  #swing({ x, y, facing, atMs, heldMs }: Swing, nowMs: number): void {
    const pen = this.#pen;
    if (heldMs !== undefined) {
      const age = (nowMs - heldMs) / DELAY_SHOWN_MS;
      if (age < 1) this.#caption(`${Math.round(heldMs - atMs)} ms`, { x, y: y - 2.6 - age }, "#ffe066");
    }
    if (nowMs - atMs > Math.min(SWING_SHOWN_MS, Math.max(STRIDE_FRAME_MS, (heldMs ?? nowMs) - atMs))) return;
    pen.save();
    pen.translate(x, y);
    pen.rotate(facing);
    this.#stamp(SLASH, { x: 0, y: 0 });
    pen.restore();
  }

  #alarm({ x, y }: Point, age: number): void {
    this.#pen.globalAlpha = Math.min(1, 3 * (1 - age));
    line(this.#pen, oval(x, y, 0.8 + age), ALARM_COLOUR, 0.18);
    this.#caption("taken twice", { x, y: y - 2 - age }, "#ffb3ba");
    this.#pen.globalAlpha = 1;
  }

  /** Stays inside the field. Text is set in pixels, since browsers round a font of less than one unit. */
  #caption(text: string, { x, y }: Point, colour: string): void {
    const pen = this.#pen;
    const tilePx = this.#tilePx;
    pen.save();
    pen.resetTransform();
    pen.font = `bold ${0.8 * tilePx}px ${FONT}`;
    pen.strokeStyle = INK;
    pen.lineWidth = 0.25 * tilePx;
    pen.fillStyle = colour;
    const { width } = pen.measureText(text);
    const left = Math.min(Math.max(x * tilePx - width / 2, 4), pen.canvas.width - width - 4);
    const top = Math.min(Math.max(tilePx, y * tilePx), pen.canvas.height - 4);
    pen.strokeText(text, left, top);
    pen.fillText(text, left, top);
    pen.restore();
  }
}
