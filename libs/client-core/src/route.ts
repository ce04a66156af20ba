import { distance, type Game, type Intent, STOP } from "@nearfield/rules";
import { type Point, samePlace } from "@nearfield/world";

const ARRIVED_TILES = 0.02;
/** A waypoint that someone else stands on counts as reached from this near. */
const CROWDED_TILES = 1.3;

/** The path after a click. The whole of it stays here; the wire carries two waypoints at a time. */
export class Route {
  waypoints: Point[];
  private readonly game: Game;

  constructor(game: Game, from: Point, goal: Point) {
    this.game = game;
    this.waypoints = game.pathfinder.route(from, goal);
  }

  /** What to walk from `at`, where `present` is the intent in force. */
  intentFrom(at: Point, present: Intent): Intent {
    const { waypoints } = this;
    const passed = waypoints.slice(0, 2).findLastIndex((waypoint, index) => {
      const following = waypoints[index + 1];
      const turned = following !== undefined && present.kind === "path" && samePlace(present.next, following);
      return turned || distance(at, waypoint) < ARRIVED_TILES;
    });
    if (passed >= 0) waypoints.splice(0, passed + 1);
    const next = waypoints[0];
    return next ? { kind: "path", next, after: waypoints[1] ?? next } : STOP;
  }

  /** After a detour or a correction, the straight line to the next waypoint may meet a wall. */
  rejoin(at: Point): void {
    const next = this.waypoints[0];
    if (!next || this.game.walls.clearWalk(at.x, at.y, next.x, next.y)) return;
    this.waypoints = this.game.pathfinder.route(at, this.waypoints.at(-1) as Point);
  }

  handleBlocked(at: Point): void {
    const [next, after] = this.waypoints;
    if (!next || distance(at, next) > CROWDED_TILES) return;
    if (!after || this.game.walls.clearWalk(at.x, at.y, after.x, after.y)) this.waypoints.shift();
  }
}
