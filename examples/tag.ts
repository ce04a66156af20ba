/**
 * Tag, in one file.
 *
 *   nearfield up --game tag.ts
 *   nearfield lab run world --game tag.ts --mode hybrid
 */
import { angleTo, type Behaviour, bool, defineGame, distance, int, Legs, nearest, z } from "nearfield/game";

interface Runner {
  readonly it: boolean;
  /** Since it was last it. */
  readonly coins: number;
}

const RUNNER: Runner = { it: false, coins: 0 };
const IT: Runner = { it: true, coins: 0 };
/** So many coins make a runner it. A world therefore never stays without one, even if all who were it have left. */
const PURSE_COINS = 10;

const REACH_TILES = 1.6;
const FLEE_TILES = 7;
const ROAM_TILES = 12;

/** Whoever is it chases the nearest runner. The others collect coins, and flee when one who is it comes near. */
const bot: Behaviour<Runner> = ({ controls, random }) => {
  const legs = new Legs(controls);
  const astray = (): number => (random() * 2 - 1) * ROAM_TILES;
  return (moment) => {
    const { scene, self, nowMs } = moment;
    const me = self.avatar;
    const others = scene.avatars.filter(({ id, shielded }) => id !== me.id && !shielded);
    const opposite = others.filter(({ it }) => it !== me.it);
    // With no runner in sight, tagging anyone is a way out.
    const other = nearest(me.it && opposite.length === 0 ? others : opposite, me);
    const coin = me.it ? undefined : nearest(scene.items, me);
    if (other && me.it) {
      legs.goTo(moment, other, 1);
      if (distance(me, other) < REACH_TILES) controls.attack(other.x, other.y, nowMs);
    } else if (other && distance(me, other) < FLEE_TILES) legs.run(moment, angleTo(other, me) + random() - 0.5);
    else if (coin) legs.goTo(moment, coin);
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

  state: { it: bool, coins: int },

  rules: ({ oneIn, cooldownMs }) => ({
    spawn: ({ avatar }) => (avatar % oneIn === 1 ? IT : RUNNER),
    // Leaving and joining again is no way out of being it.
    inherit: (next, left) => (next.state.it ? IT : left.state),
    spawning: { shieldMs: 2000 },
    classes: {
      runner: {
        weapon: {
          name: "tag",
          cooldownMs,
          rangeTiles: 1,
          hitRadiusTiles: 0.8,
          mayUse: ({ it }) => it,
          hit: () => ({ state: IT }),
          reward: () => RUNNER,
          points: 5,
        },
      },
    },
    items: {
      coin: {
        places: (map) => map.treasures,
        reachTiles: 0.8,
        returnMs: 20_000,
        points: 10,
        wants: ({ it }) => !it,
        award: ({ it, coins }) => (it || coins + 1 >= PURSE_COINS ? IT : { it, coins: coins + 1 }),
      },
    },
  }),

  bot,

  view: {
    hint: "Collect coins. If you are it, tag someone first.",
    avatar: ({ it, coins }) =>
      it ? { color: "#e4572e", label: "it" } : { color: "#4c9be8", bar: coins / PURSE_COINS },
  },
});
