/** RPGQuest (Aggarwal et al. §4): everyone collects treasure for itself. */
import { defineGame, type GameModule, z } from "@nearfield/game";
import { collector } from "./collector.ts";

export const treasure: GameModule = defineGame({
  name: "treasure",
  tuning: z.strictObject({ points: z.number().default(10), returnMs: z.number().default(30_000) }),
  state: {},
  bot: collector,
  rules: ({ points, returnMs }) => ({
    // They differ only in their looks.
    classes: { warrior: {}, archer: {}, mage: {} },
    spawn: () => ({}),
    items: { treasure: { places: (map) => map.treasures, reachTiles: 0.8, returnMs, points } },
  }),
});
