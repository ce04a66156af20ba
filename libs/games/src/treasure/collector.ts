import { type Behaviour, Legs, nearest, type Scene, type SceneItem } from "@nearfield/game";

const ROAM_TILES = 30;

/** It walks to the nearest treasure that it `wants`, and roams when there is none. */
function collecting(wants: (item: SceneItem, scene: Scene) => boolean): Behaviour {
  return ({ controls, random }) => {
    const legs = new Legs(controls);
    return (moment) => {
      const { scene, self } = moment;
      const free = scene.items.filter((item) => item.kind === "treasure" && !item.pending && wants(item, scene));
      const treasure = nearest(free, self.avatar);
      const astray = (): number => (random() * 2 - 1) * ROAM_TILES;
      if (treasure) legs.goTo(moment, treasure);
      else if (self.route.length === 0) legs.goTo(moment, { x: self.avatar.x + astray(), y: self.avatar.y + astray() });
      return 250 + random() * 200;
    };
  };
}

/**
 * RPGQuest's player: it wants the treasure that it would reach first. Two that ran for the same treasure regardless
 * would stay side by side for good, and one of them would never score.
 */
export const collector = collecting((item, { avatars, self }) => nearest(avatars, item)?.id === self?.avatar.id);

/** It runs for the nearest treasure, whoever else does. */
export const scrambler = collecting(() => true);
