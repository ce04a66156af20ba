import type { SceneItem, SceneProjectile } from "@nearfield/client-core";
import type { Game } from "@nearfield/rules";
import { POINTS_PER_TILE } from "../art/brush.ts";
import { FLAG_FRAMES, flag, POTION, TREASURE } from "../art/props.ts";
import { ring } from "../art/signs.ts";
import { teamLook } from "../art/teams.ts";
import { arrow, bolt } from "../art/weapons.ts";
import type { Stage } from "./stage.ts";

const FLAG_FRAME_MS = 90;

export function drawItemGround(stage: Stage, { rules }: Game, item: SceneItem, nowMs: number): void {
  if (item.kind === "flag") {
    const guarded = ring(
      item.team === undefined ? "#ffffff" : teamLook(item.team).colour,
      (rules.items[item.kind]?.guardTiles ?? 0) * POINTS_PER_TILE,
      3.5,
      22,
    );
    stage.put(guarded, item.x, item.y);
  }
  // A claim that waits for the server spins, so that the wait reads as a wait.
  if (item.pending) stage.put(ring("#ffffff", 20, 3, 4), item.x, item.y).rotation = nowMs / 120;
}

export function drawItem(stage: Stage, item: SceneItem, nowMs: number): void {
  if (item.kind === "flag") {
    stage.put(flag(item.team, Math.floor(nowMs / FLAG_FRAME_MS + item.id) % FLAG_FRAMES), item.x, item.y);
    return;
  }
  const lift = item.pending ? 0.5 : 0.06 + Math.sin(nowMs / 300 + item.id) * 0.07;
  stage.put(item.kind === "potion" ? POTION : TREASURE, item.x, item.y - lift).alpha = item.pending ? 0.65 : 1;
}

export function drawProjectile(stage: Stage, { weapon, team, x, y, facing }: SceneProjectile): void {
  stage.put(weapon === "bolt" ? bolt(team) : arrow(team), x, y - 0.2).rotation = facing;
}
