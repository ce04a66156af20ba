import type { Moment } from "@nearfield/bots";
import type { Controls } from "@nearfield/client-core";
import { angleTo, distance } from "@nearfield/rules";
import { ownedAvatars } from "../../observer/truth.ts";
import type { Actor, Stage } from "../../stage.ts";

const REPLAN_MS = 1000;
const NEAR_TILES = 6;

/**
 * Walks a bot toward another until nothing is between them, and stops it there. The lab tells it the way; that is
 * staging, and no part of a cheat.
 */
export function lure(stage: Stage, controls: Controls, other: () => Actor | undefined): (moment: Moment) => void {
  let replanAtMs = 0;
  return ({ self: { avatar }, matchMs, nowMs }) => {
    const goal = ownedAvatars(stage).get(other()?.host.core.client.player.avatar ?? 0);
    if (!goal) return;
    const tiles = distance(avatar, goal);
    const angle = angleTo(avatar, goal);
    const there =
      tiles <= NEAR_TILES &&
      stage.game.walls.shotRange(avatar.x, avatar.y, Math.cos(angle), Math.sin(angle), tiles) >= tiles;
    if (there) controls.steer(undefined, nowMs);
    else if (matchMs >= replanAtMs) {
      replanAtMs = matchMs + REPLAN_MS;
      controls.walkTo(goal.x, goal.y, nowMs);
    }
  };
}
