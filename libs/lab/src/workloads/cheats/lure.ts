import type { Moment } from "@nearfield/bots";
import { distance } from "@nearfield/rules";
import { ownedAvatars } from "../../observer/truth.ts";
import type { Trial } from "./trial.ts";

const REPLAN_MS = 1000;

/**
 * Walks a bot to within `tiles` of the nearest honest enemy archer, since a lie about arrows needs arrows. The lab tells
 * it the way; that is staging, and no part of the cheat. Returns whether it is still on its way.
 */
export function lure({ stage, actor }: Trial, tiles: number): (moment: Moment) => boolean {
  let replanAtMs = 0;
  let walking = false;
  return ({ self: { avatar }, matchMs, nowMs }) => {
    if (matchMs < replanAtMs) return walking;
    replanAtMs = matchMs + REPLAN_MS;
    const [archer] = [...ownedAvatars(stage).values()]
      .filter(({ alive, profile }) => alive && profile.className === "archer" && profile.team !== avatar.team)
      .filter(({ id }) => !stage.cheatKeys.has(stage.match.core.players.get(id)?.key ?? ""))
      .sort((a, b) => distance(a, avatar) - distance(b, avatar));
    walking = archer !== undefined && distance(archer, avatar) > tiles;
    if (archer && walking) actor.host.core.client.walkTo(archer.x, archer.y, nowMs);
    return walking;
  };
}
