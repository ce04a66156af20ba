import type { Point } from "@nearfield/world";
import { type Picture, TAU } from "../art/brush.ts";
import type { Stage } from "./stage.ts";

export interface Motion {
  readonly lifeMs: number;
  /** Tiles travelled over the whole life, fast at first. */
  readonly dx?: number;
  readonly dy?: number;
  readonly fromScale?: number;
  readonly toScale?: number;
  readonly rotation?: number;
  /** It takes the place of a live particle with the same key, where both at once could not be read. */
  readonly key?: string | undefined;
}

interface Particle {
  readonly picture: Picture;
  readonly at: Point;
  readonly motion: Motion;
  readonly bornMs: number;
}

const LIMIT = 140;

/** Short-lived pictures that drift, grow and fade. Past the limit the oldest go first. */
export class Particles {
  #live: Particle[] = [];

  add(picture: Picture, at: Point, motion: Motion, nowMs: number): void {
    if (motion.key) this.#live = this.#live.filter((other) => other.motion.key !== motion.key);
    if (this.#live.push({ picture, at, motion, bornMs: nowMs }) > LIMIT) this.#live.shift();
  }

  burst(picture: Picture, at: Point, count: number, reachTiles: number, nowMs: number): void {
    for (let index = 0; index < count; index++) {
      const angle = ((index + Math.random()) / count) * TAU;
      const reach = reachTiles * (0.6 + Math.random() * 0.4);
      const lifeMs = 260 + reachTiles * 160;
      this.add(picture, at, { lifeMs, dx: Math.cos(angle) * reach, dy: Math.sin(angle) * reach - 0.3 }, nowMs);
    }
  }

  draw(stage: Stage, nowMs: number): void {
    this.#live = this.#live.filter(({ bornMs, motion }) => nowMs - bornMs < motion.lifeMs);
    for (const { picture, at, motion, bornMs } of this.#live) {
      const { dx = 0, dy = 0, fromScale = 1, toScale = 1, rotation = 0 } = motion;
      const age = Math.max(0, nowMs - bornMs) / motion.lifeMs;
      const eased = 1 - (1 - age) ** 3;
      const sprite = stage.put(picture, at.x + dx * eased, at.y + dy * eased);
      sprite.scale.set(fromScale + (toScale - fromScale) * eased);
      sprite.rotation = rotation;
      sprite.alpha = Math.min(1, 2 - 2 * age);
    }
  }
}
