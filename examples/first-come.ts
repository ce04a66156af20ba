/**
 * A policy, a bot behaviour and a metric in one module. It imports only types, so it runs from any folder.
 *
 * The question: who gets the treasure if a contest goes to the first claim to arrive, as in most games?
 */
import type { Behaviour, Extension, ExtensionMetric } from "nearfield/lab";

/** Makes for the treasure that is nearest to the middle of the map, so that players meet over it. */
const greedy: Behaviour = ({ game, controls, random }) => {
  const middle = { x: game.map.width / 2, y: game.map.height / 2 };
  const tilesFromMiddle = ({ x, y }: { x: number; y: number }): number => Math.hypot(x - middle.x, y - middle.y);
  return ({ scene, nowMs }) => {
    const treasures = scene.items.filter(({ kind, pending }) => kind === "treasure" && !pending);
    const [goal = middle] = treasures.sort((a, b) => tilesFromMiddle(a) - tilesFromMiddle(b));
    controls.walkTo(goal.x, goal.y, nowMs);
    return 300 + random() * 200;
  };
};

const secondProxyShare: ExtensionMetric = {
  name: "secondProxyShare",
  unit: "share",
  definition: "Confirmed pickups that went to a player at the second proxy",
  create() {
    let all = 0;
    let atSecond = 0;
    return {
      observe(traced) {
        if (traced.type !== "client" || traced.event.type !== "pickup" || traced.event.outcome !== "confirmed") return;
        all++;
        if (traced.proxy === 1) atSecond++;
      },
      value: () => (all === 0 ? null : atSecond / all),
    };
  },
};

export default {
  // The entries of a contest are in order of arrival.
  policy: { winner: (entries) => entries.reduce((first) => first) },
  behaviours: { greedy },
  metrics: [secondProxyShare],
} satisfies Extension;
