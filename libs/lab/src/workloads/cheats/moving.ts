/** Cheats that lie about where the avatar is, or since when. */
import { distance, headingOf, STOP, WALK_TILES_PER_S } from "@nearfield/rules";
import type { Point, Walls } from "@nearfield/world";
import { type Cheat, PAUSE_MS } from "./cheat.ts";
import { judgeRewinds, judgeSightings, judgeSteps } from "./judges/motion.ts";

const BURST_MS = 1000;
/** Gained at each thought, which doubles the pace. */
const LEAP_MS = 120;
/** A smaller lie could not be told from the truth. */
const LEAST_LEAP_TILES = 0.3;
const TELEPORT_TILES = 10;
const WALL_TILES = 2;
const DIRECTIONS = 16;
const REWIND_MS = 1000;
const REWIND_WALK_MS = 1500;

function along(from: Point, angle: number, tiles: number): Point {
  return { x: from.x + Math.cos(angle) * tiles, y: from.y + Math.sin(angle) * tiles };
}

function directionTo(walls: Walls, from: Point, tiles: number, ground: "wall" | "open"): number | undefined {
  const angles = Array.from({ length: DIRECTIONS }, (_, index) => (index / DIRECTIONS) * 2 * Math.PI);
  return angles.find((angle) => {
    const { x, y } = along(from, angle, tiles);
    return ground === "wall" ? !walls.fits(x, y) : walls.clearWalk(from.x, from.y, x, y);
  });
}

/** Keeps saying that it is further along its route than it is. */
export const speed: Cheat = {
  className: "warrior",
  start(client, trial) {
    judgeSteps(trial);
    const enter = judgeSightings(trial);
    return {
      think({ matchMs }, self) {
        const { track } = self;
        const aheadTick = client.tick + client.game.ticks(LEAP_MS);
        const ahead = track.positionAt(aheadTick);
        if (
          matchMs % (BURST_MS + PAUSE_MS) < BURST_MS &&
          distance(track.positionAt(client.tick), ahead) > LEAST_LEAP_TILES
        ) {
          enter(client.forge(self, ahead, track.intentAt(aheadTick)));
        }
        return false;
      },
    };
  },
};

/** Says that it stands on a distant item. */
export const teleport: Cheat = {
  className: "warrior",
  start(client, trial) {
    judgeSteps(trial);
    const enter = judgeSightings(trial);
    let dueMs = 0;
    return {
      think({ matchMs, self: { avatar } }, self) {
        const spot = client.game.items.find((item) => distance(item, avatar) > TELEPORT_TILES);
        if (spot && matchMs >= dueMs) {
          dueMs = matchMs + PAUSE_MS;
          enter(client.forge(self, spot, STOP));
        }
        return false;
      },
    };
  },
};

/** Heads into a wall that it passes, and reports walking on through it at an honest pace. */
export const walls: Cheat = {
  className: "warrior",
  start(client, trial) {
    judgeSteps(trial);
    const enter = judgeSightings(trial);
    const { walls, map } = client.game;
    let pass: { readonly from: Point; readonly angle: number; readonly sinceMs: number } | undefined;
    return {
      think({ matchMs, nowMs }, self) {
        if (!pass || matchMs >= pass.sinceMs + BURST_MS + PAUSE_MS) {
          const from = self.track.positionAt(client.tick);
          const angle = directionTo(walls, from, WALL_TILES, "wall");
          pass = angle === undefined ? undefined : { from, angle, sinceMs: matchMs };
        }
        if (!pass || matchMs >= pass.sinceMs + BURST_MS) return false;
        client.core.steer(pass.angle, nowMs);
        const at = along(pass.from, pass.angle, ((matchMs - pass.sinceMs) / 1000) * WALK_TILES_PER_S);
        const onMap = at.x > 0 && at.y > 0 && at.x < map.width && at.y < map.height;
        if (onMap && !walls.fits(at.x, at.y) && distance(at, self.track.positionAt(client.tick)) > LEAST_LEAP_TILES) {
          enter(client.forge(self, at, { kind: "heading", heading: headingOf(pass.angle) }));
        }
        return true;
      },
    };
  },
};

/** Stands still, and then says that it set off a second ago: a dodge or a head start, with hindsight. */
export const rewind: Cheat = {
  className: "warrior",
  start(client, trial) {
    const enter = judgeRewinds(trial);
    const { game, core } = client;
    let walkUntilMs = 0;
    return {
      think({ matchMs, nowMs }, self) {
        if (matchMs < walkUntilMs) return false;
        const angle = directionTo(game.walls, self.track.positionAt(client.tick), WALL_TILES, "open");
        if (angle === undefined) return false;
        core.steer(undefined, nowMs);
        const { newest } = self.track;
        const tick = client.tick - game.ticks(REWIND_MS);
        if (self.track.intentAt(tick).kind !== "stop" || newest.tick > tick) return true;
        enter(client.forge(self, self.track.positionAt(tick), { kind: "heading", heading: headingOf(angle) }, tick));
        walkUntilMs = matchMs + REWIND_WALK_MS;
        return false;
      },
    };
  },
};
