/** How long news for a viewer may wait to share a packet, and what goes first on a thin link. */
import { distance, inView } from "@nearfield/rules";
import type { Point } from "@nearfield/world";
import type { Viewer } from "./viewer.ts";

/** Further than this past the edge of a view, a thing is only in its margin. */
const UNSEEN_TILES = 0.5;
const NEAR_TILES = 8;
const ARMS_LENGTH_TILES = 2;
const CROWD_AVATARS = 24;
const CROWD_NEAR_GAP_MS = 24;
const CROWD_FAR_GAP_MS = 44;
/** For what the eye does not time. */
export const UNHURRIED_GAP_MS = 100;

/**
 * In a crowd, changes wait a little to share a packet, distant ones longer. In a sparse scene waiting saves nothing.
 */
export function gapFor(viewer: Viewer, at: Point): number {
  const { focus } = viewer;
  if (focus && !inView(focus, at, UNSEEN_TILES)) return UNHURRIED_GAP_MS;
  if (viewer.avatars.size < CROWD_AVATARS || !focus) return 0;
  return distance(focus, at) <= NEAR_TILES ? CROWD_NEAR_GAP_MS : CROWD_FAR_GAP_MS;
}

/** What happens nowhere, such as a lease or the score, counts as happening at the viewer. */
export function weightOf({ focus }: Viewer, at: Point | undefined): number {
  return (ARMS_LENGTH_TILES + (focus && at ? distance(focus, at) : 0)) ** -2;
}
