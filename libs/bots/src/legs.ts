import type { Controls } from "@nearfield/client-core";
import { distance } from "@nearfield/rules";
import type { Point } from "@nearfield/world";
import type { Moment } from "./behaviour.ts";

/** Clicks as a person would: only when the place to go has changed, or the avatar has stopped short of it. */
export class Legs {
  private readonly controls: Controls;
  private goal: Point | undefined;

  constructor(controls: Controls) {
    this.controls = controls;
  }

  goTo({ self, nowMs }: Moment, goal: Point, toleranceTiles = 0.5): void {
    const onTheWay = self.route.length > 0 && this.goal !== undefined && distance(this.goal, goal) <= toleranceTiles;
    if (onTheWay || (self.route.length === 0 && distance(self.avatar, goal) <= 0.3)) return;
    this.goal = { x: goal.x, y: goal.y };
    this.controls.walkTo(goal.x, goal.y, nowMs);
  }

  run({ nowMs }: Moment, angle: number | undefined): void {
    this.goal = undefined;
    this.controls.steer(angle, nowMs);
  }
}
