import type { SceneItem, SceneProjectile } from "@nearfield/client-core";
import { type Game, isHeld, kindOf } from "@nearfield/rules";
import { POINTS_PER_TILE } from "../art/brush.ts";
import { FLAG_FRAMES, flag } from "../art/props.ts";
import { ring } from "../art/signs.ts";
import { teamLook } from "../art/teams.ts";
import type { Skin } from "../skins/skin.ts";
import type { Stage } from "./stage.ts";

const FLAG_FRAME_MS = 90;

export function drawItemGround(stage: Stage, game: Game, item: SceneItem, nowMs: number): void {
  const kind = kindOf(game, item);
  if (isHeld(kind)) {
    const colour = item.team === undefined ? "#ffffff" : teamLook(item.team).colour;
    stage.put(ring(colour, kind.guardTiles * POINTS_PER_TILE, 3.5, 22), item.x, item.y);
  }
  // A claim that waits for the server spins, so that the wait reads as a wait.
  if (item.pending) stage.put(ring("#ffffff", 20, 3, 4), item.x, item.y).rotation = nowMs / 120;
}

export function drawItem(stage: Stage, game: Game, skin: Skin, item: SceneItem, nowMs: number): void {
  if (isHeld(kindOf(game, item))) {
    stage.put(flag(item.team, Math.floor(nowMs / FLAG_FRAME_MS + item.id) % FLAG_FRAMES), item.x, item.y);
    return;
  }
  const lift = item.pending ? 0.5 : 0.06 + Math.sin(nowMs / 300 + item.id) * 0.07;
  stage.put(skin.item(item.kind), item.x, item.y - lift).alpha = item.pending ? 0.65 : 1;
}

export function drawProjectile(stage: Stage, skin: Skin, { weapon, team, x, y, facing }: SceneProjectile): void {
  stage.put(skin.weapon(weapon).projectile(team), x, y - 0.2).rotation = facing;
}
