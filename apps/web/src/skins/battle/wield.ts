import type { SceneAvatar } from "@nearfield/client-core";
import { type ClassName, WEAPON_NAMES } from "@nearfield/games/battle";
import type { Stage } from "../../render/stage.ts";
import { weapon } from "./weapons.ts";

/** Draws a class's weapon in its hand. `progress` runs from 0 to 1 through a strike. */
export function wield(stage: Stage, avatar: SceneAvatar, facing: number, progress: number | undefined): void {
  const name = WEAPON_NAMES[avatar.className as ClassName];
  const picture = weapon(name, avatar.team);
  const side = Math.cos(facing) < -0.01 ? -1 : 1;
  const thrust = progress === undefined ? 0 : 1 - progress;
  const hold = (angle: number, reach: number) =>
    stage.put(picture, avatar.x + Math.cos(angle) * reach, avatar.y - 0.1 + Math.sin(angle) * reach * 0.7);
  if (name === "arrow") {
    hold(facing, 0.42 + thrust * 0.16).rotation = facing;
  } else if (name === "bolt") {
    stage.put(picture, avatar.x + side * 0.46, avatar.y - 0.1 - thrust * 0.15).rotation = side * thrust * 0.8;
  } else if (progress === undefined) {
    stage.put(picture, avatar.x + side * 0.42, avatar.y - 0.02).rotation = -Math.PI / 2 + side * 0.4;
  } else {
    const angle = facing + side * (1.2 - 2.4 * thrust ** 3);
    hold(angle, 0.5).rotation = angle;
  }
}
