/** Where the screen and a client's view differ: enemies that are near but not shown, and ground shown but not known. */
import type { Scene, SceneAvatar } from "@nearfield/client-core";
import { areEnemies, distance, type Game, VIEW_HEIGHT_TILES } from "@nearfield/rules";
import type { Point } from "@nearfield/world";
import { badge, pointer, swatch } from "../art/signs.ts";
import { teamLook } from "../art/teams.ts";
import type { Camera } from "./camera.ts";
import type { Stage } from "./stage.ts";

/** Past the longest range: half a second's warning. */
const WARNING_TILES = 2;
const THREAT_LIMIT = 6;
/** Panels lie along the top and the bottom. */
const INSET_TILES = { x: 0.6, y: 3 };
const BADGE_GAP_TILES = 0.6;
/** Avatars come and go a little further out, so they do it in the dark. */
const MIST_STEPS_TILES = [0, 0.4, 0.8, 1.2];

/** The nearest enemies who could soon strike from off screen. */
export function unseenThreats(
  camera: Camera,
  game: Game,
  { self, avatars }: Pick<Scene, "self" | "avatars">,
): SceneAvatar[] {
  const me = self?.avatar;
  if (!me?.alive) return [];
  const threatTiles = Math.max(...game.weapons.map(({ rangeTiles }) => rangeTiles)) + WARNING_TILES;
  return avatars
    .filter((other) => other.alive && areEnemies(game, me.team, other.team))
    .filter((enemy) => !camera.shows(enemy, 0) && distance(enemy, me) <= threatTiles)
    .sort((a, b) => distance(a, me) - distance(b, me))
    .slice(0, THREAT_LIMIT);
}

export function drawThreats(stage: Stage, game: Game, scene: Scene): void {
  const { left, top, right, bottom } = stage.camera;
  const { x, y } = scene.focus;
  const reachX = (right - left) / 2 - INSET_TILES.x;
  const reachY = (bottom - top) / 2 - INSET_TILES.y;
  for (const enemy of unseenThreats(stage.camera, game, scene)) {
    const angle = Math.atan2(enemy.y - y, enemy.x - x);
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    const tiles = Math.min(reachX / Math.abs(cos), reachY / Math.abs(sin));
    const badgeTiles = tiles - BADGE_GAP_TILES;
    stage.put(badge(enemy.team), x + cos * badgeTiles, y + sin * badgeTiles);
    stage.put(pointer(teamLook(enemy.team).colour), x + cos * tiles, y + sin * tiles).rotation = angle;
  }
}

export function drawMist(stage: Stage, focus: Point): void {
  const { left, top, right, bottom } = stage.camera;
  const band = (fromY: number, toY: number): void => {
    const sprite = stage.put(swatch("#10182a"), left, fromY);
    sprite.scale.set(right - left, toY - fromY);
    sprite.alpha = 0.14;
  };
  for (const stepTiles of MIST_STEPS_TILES) {
    const clearTiles = VIEW_HEIGHT_TILES / 2 + stepTiles;
    if (bottom - top <= 2 * clearTiles) return;
    band(top, focus.y - clearTiles);
    band(focus.y + clearTiles, bottom);
  }
}
