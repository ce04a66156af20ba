/**
 * Tag, in one file.
 *
 *   nearfield up --game tag.ts
 *   nearfield lab run world --game tag.ts --mode hybrid
 */
import { angleTo, type Behaviour, bool, defineGame, distance, Legs, nearest, z } from "nearfield/game";

interface Runner {
  readonly it: boolean;
}

const REACH_TILES = 1.6;
const FLEE_TILES = 7;
const ROAM_TILES = 12;

/** Whoever is it chases the nearest runner. The others collect stars, and flee when one who is it comes near. */
const bot: Behaviour<Runner> = ({ controls, random }) => {
  const legs = new Legs(controls);
  const astray = (): number => (random() * 2 - 1) * ROAM_TILES;
  return (moment) => {
    const { scene, self, nowMs } = moment;
    const me = self.avatar;
    const other = nearest(
      scene.avatars.filter(({ it, shielded }) => it !== me.it && !shielded),
      me,
    );
    const star = me.it ? undefined : nearest(scene.items, me);
    if (other && me.it) {
      legs.goTo(moment, other, 1);
      if (distance(me, other) < REACH_TILES) controls.attack(other.x, other.y, nowMs);
    } else if (other && distance(me, other) < FLEE_TILES) legs.run(moment, angleTo(other, me) + random() - 0.5);
    else if (star) legs.goTo(moment, star);
    else if (self.route.length === 0) legs.goTo(moment, { x: me.x + astray(), y: me.y + astray() });
    return 200 + random() * 200;
  };
};

export default defineGame({
  name: "tag",

  tuning: z.strictObject({
    /** One player in this many starts as it. */
    oneIn: z.int().min(2).default(4),
    cooldownMs: z.number().default(800),
  }),

  state: { it: bool },

  rules: ({ oneIn, cooldownMs }) => ({
    spawn: ({ avatar }) => ({ it: avatar % oneIn === 1 }),
    // Leaving and joining again is no way out of being it.
    inherit: (next, left) => ({ it: next.state.it || left.state.it }),
    spawning: { shieldMs: 2000 },
    classes: {
      runner: {
        weapon: {
          name: "tag",
          cooldownMs,
          rangeTiles: 1,
          hitRadiusTiles: 0.8,
          mayUse: ({ it }) => it,
          hit: () => ({ state: { it: true } }),
          reward: () => ({ it: false }),
        },
      },
    },
    items: {
      star: { places: (map) => map.treasures, reachTiles: 0.8, returnMs: 20_000, points: 10, wants: ({ it }) => !it },
    },
  }),

  bot,

  view: {
    hint: "Collect stars. If you are it, you cannot: tag someone first.",
    avatar: ({ it }) => (it ? { color: "#e4572e", label: "it" } : { color: "#4c9be8" }),
  },
});
