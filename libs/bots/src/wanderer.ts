import type { Behaviour } from "./behaviour.ts";

/** Walks, and turns at random every `meanTurnMs` on average. */
export function wanderer(meanTurnMs = 1500): Behaviour {
  return ({ controls, random }) =>
    ({ nowMs }) => {
      controls.steer(random() * 2 * Math.PI, nowMs);
      return meanTurnMs * (0.25 + 1.5 * random());
    };
}
