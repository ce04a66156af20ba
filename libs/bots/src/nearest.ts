import { distance } from "@nearfield/rules";
import type { Point } from "@nearfield/world";

export function leastBy<Thing>(things: readonly Thing[], cost: (thing: Thing) => number): Thing | undefined {
  let best: Thing | undefined;
  let least = Number.POSITIVE_INFINITY;
  for (const thing of things) {
    const value = cost(thing);
    if (value < least) {
      least = value;
      best = thing;
    }
  }
  return best;
}

export function nearest<Thing extends Point>(things: readonly Thing[], to: Point): Thing | undefined {
  return leastBy(things, (thing) => distance(thing, to));
}
