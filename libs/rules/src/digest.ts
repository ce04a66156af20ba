import { hashInts, type Point } from "@nearfield/world";
import { POSITION_STEPS } from "./motion.ts";

/** A digest has one byte for each bucket of avatars, which sums their places. */
export const DIGEST_BUCKETS = 16;

/** Of the avatars that one digest leaves out. */
export const UNSURE_LIMIT = 4096;

export function bucketOf(avatar: number): number {
  return avatar % DIGEST_BUCKETS;
}

/** No proxy knows the `salt` beforehand, so none can choose a false place that has the right sum. */
export function digestOf(salt: number, avatar: number, { x, y }: Point): number {
  return hashInts(salt, avatar, x * POSITION_STEPS, y * POSITION_STEPS);
}
