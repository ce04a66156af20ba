/** What leads the player somewhere: the route of a click, and beacons that stay at the screen's edge. */
import { distance, type Point } from "@nearfield/world";
import type { Picture } from "../art/brush.ts";
import { dot, label, pointer, ring } from "../art/signs.ts";
import type { Stage } from "./stage.ts";

export interface Beacon extends Point {
  readonly colour: string;
  readonly caption: string;
  /** Drawn at the place once that is in view. */
  readonly picture?: Picture;
}

const DOT_SPACING_TILES = 0.8;
/** Of the way from the centre to the edge, which keeps pointers clear of the panels there. */
const BEACON_REACH = 0.62;

export function drawRoute(stage: Stage, from: Point, route: readonly Point[], nowMs: number): void {
  let start = from;
  for (const end of route) {
    const length = distance(start, end);
    // Counted back from the waypoint, so that the dots stay put as the avatar walks.
    for (let back = 0; back < length - 0.5; back += DOT_SPACING_TILES) {
      const at = { x: end.x + ((start.x - end.x) * back) / length, y: end.y + ((start.y - end.y) * back) / length };
      if (stage.camera.shows(at, 0)) stage.put(dot("#ffffff90", 2.4), at.x, at.y);
    }
    start = end;
  }
  if (route.length > 0) stage.put(ring("#ffffff", 10, 2.5), start.x, start.y).scale.set(1 + Math.sin(nowMs / 130) / 8);
}

export function drawBeacon(stage: Stage, beacon: Beacon, nowMs: number): void {
  const { left, top, right, bottom } = stage.camera;
  if (stage.camera.shows(beacon, 0)) {
    if (beacon.picture) stage.put(beacon.picture, beacon.x, beacon.y - Math.abs(Math.sin(nowMs / 200)) * 0.3);
    return;
  }
  const centre = { x: (left + right) / 2, y: (top + bottom) / 2 };
  const dx = beacon.x - centre.x;
  const dy = beacon.y - centre.y;
  const share = BEACON_REACH / Math.hypot(dx / (right - centre.x), dy / (bottom - centre.y));
  const x = centre.x + dx * share;
  const y = centre.y + dy * share;
  stage.put(pointer(beacon.colour), x, y).rotation = Math.atan2(dy, dx);
  stage.put(label(beacon.caption, beacon.colour, 12), x, y + (dy > 0 ? -0.65 : 0.65));
}
