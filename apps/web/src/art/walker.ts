import { fill, groundShadow, inked, type Pen, type Picture, slab, TAU } from "./brush.ts";

export const STRIDE_FRAMES = 6;

export interface Pose {
  readonly left: boolean;
  /** Seen from behind. */
  readonly away: boolean;
  /** A frame of the walk, or -1 when standing. */
  readonly stride: number;
  /** Just hit: drawn as a white flash. */
  readonly struck: boolean;
}

export const STANDING: Pose = { left: false, away: false, stride: -1, struck: false };

/** Feet that walk, under what `dress` paints facing east. The origin is the avatar's centre on the ground. */
export function walker(name: string, pose: Pose, dress: (pen: Pen) => void): Picture {
  const stride = pose.struck ? -1 : pose.stride;
  return {
    key: `${name}:${stride * 8 + (pose.left ? 4 : 0) + (pose.away ? 2 : 0) + (pose.struck ? 1 : 0)}`,
    box: [-21, -44, 42, 60],
    paint(pen) {
      const swing = stride < 0 ? 0 : Math.sin((stride / STRIDE_FRAMES) * TAU + 0.5);
      if (!pose.struck) groundShadow(pen, 9, 14);
      if (pose.left) pen.scale(-1, 1);
      for (const side of [-1, 1]) {
        const step = swing * side;
        inked(pen, slab(side * 4 - 3.2 + step * 3.4, 5 - Math.max(0, step) * 2.4, 7, 5.6, 2.6), "#54371f");
      }
      pen.translate(0, -Math.abs(swing) * 2);
      pen.rotate(stride < 0 ? 0 : 0.05 + swing * 0.04);
      dress(pen);
      if (pose.struck) {
        pen.globalCompositeOperation = "source-atop";
        fill(pen, slab(-30, -50, 60, 70, 0), "#ffffffa8");
      }
    },
  };
}
