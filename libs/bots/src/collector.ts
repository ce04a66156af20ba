import type { Behaviour } from "./behaviour.ts";
import { Legs } from "./legs.ts";
import { nearest } from "./nearest.ts";

const ROAM_TILES = 30;

/**
 * RPGQuest's player: it walks to the nearest treasure that it would reach first, and roams when there is none. Two that
 * ran for the same treasure regardless would stay side by side for good, and one of them would never score.
 */
export const collector: Behaviour = ({ controls, random }) => {
  const legs = new Legs(controls);
  return (moment) => {
    const { scene, self } = moment;
    const free = scene.items.filter(
      (item) => item.kind === "treasure" && !item.pending && nearest(scene.avatars, item)?.id === self.avatar.id,
    );
    const treasure = nearest(free, self.avatar);
    const astray = (): number => (random() * 2 - 1) * ROAM_TILES;
    if (treasure) legs.goTo(moment, treasure);
    else if (self.route.length === 0) legs.goTo(moment, { x: self.avatar.x + astray(), y: self.avatar.y + astray() });
    return 250 + random() * 200;
  };
};
