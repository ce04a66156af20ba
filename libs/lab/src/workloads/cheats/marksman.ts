import type { Behaviour } from "@nearfield/bots";
import { tuningOf } from "@nearfield/games/battle";
import { angleTo, distance } from "@nearfield/rules";
import type { Actor, Stage } from "../../stage.ts";
import { lure } from "./lure.ts";

const THINK_MS = 200;
const WIDE_RADIANS = 1;

/** An honest archer who hunts one cheat, since a lie about arrows needs arrows. Every second one goes wide. */
export function marksman(stage: Stage, quarry: Actor): Behaviour {
  return ({ controls }) => {
    const approach = lure(stage, controls, () => quarry);
    let shots = 0;
    return (moment) => {
      const { scene, self, nowMs } = moment;
      const me = self.avatar;
      const target = scene.avatars.find(({ id, alive }) => alive && id === quarry.host.core.client.player.avatar);
      approach(moment);
      if (target && self.cooldownLeftMs === 0 && distance(me, target) < tuningOf(stage.game).archer.rangeTiles) {
        const angle = angleTo(me, target) + (shots++ % 2) * WIDE_RADIANS;
        controls.attack(me.x + Math.cos(angle), me.y + Math.sin(angle), nowMs);
      }
      return THINK_MS;
    };
  };
}
