import {
  CONTACT_TILES,
  type Cursor,
  distance,
  HISTORY_MS,
  headingOf,
  type Intent,
  intrudes,
  isAlive,
  isSolid,
  type MotionRecord,
  type Mover,
  NO_WALLS,
  type Obstacle,
  SEQ_STEP,
  STOP,
  sameIntent,
  Track,
} from "@nearfield/rules";
import type { Point } from "@nearfield/world";
import type { Context } from "./context.ts";
import { Route } from "./route.ts";
import { steerAround, stepsAhead } from "./steering.ts";

/** Clears any records of an earlier connection that are still on their way. */
const SEQ_RESUME_GAP = 64;
/** In a crush, deciding afresh every tick would send a record every tick. New input cuts these short. */
const DETOUR_MS = 160;
const WAIT_MS = 240;
const RECORDS_PER_TICK = 2;
const REFRESH_EARLY_MS = 1000;

/** The player's own motion: turns what the player wants into records, and takes corrections. */
export class Walker {
  readonly track: Track;
  route: Route | undefined;
  private readonly context: Context;
  private readonly mover: Mover;
  private held: Intent = STOP;
  private offRoute = false;
  private seq: number;
  private committedUntilTick = 0;
  private sentTick = 0;
  private sentInTick = 0;

  constructor(context: Context, first: MotionRecord) {
    this.context = context;
    const { game } = context;
    const slide = (x: number, y: number, dx: number, dy: number, out: Cursor): void => {
      (context.authority.predictWalls ? game.walls : NO_WALLS).slide(x, y, dx, dy, out);
    };
    this.mover = { walls: { slide }, stepTiles: game.stepTiles, lapseTicks: game.lapseTicks };
    this.track = new Track(this.mover, first);
    this.seq = first.seq + SEQ_RESUME_GAP;
  }

  /** Carries on what the player was doing when the connection was lost. */
  resume(earlier: Walker): void {
    this.held = earlier.held;
    this.route = earlier.route;
    this.offRoute = true;
    this.seq = Math.max(this.seq, earlier.seq + SEQ_STEP);
  }

  steer(angle: number | undefined): void {
    const held: Intent = angle === undefined ? STOP : { kind: "heading", heading: headingOf(angle) };
    if (this.route || !sameIntent(held, this.held)) this.committedUntilTick = 0;
    this.route = undefined;
    this.held = held;
  }

  walkTo(goal: Point, tick: number): void {
    this.held = STOP;
    this.committedUntilTick = 0;
    this.offRoute = false;
    this.route = new Route(this.context.game, this.track.positionAt(tick), goal);
  }

  overrule(record: MotionRecord): void {
    if (record.life !== this.track.newest.life) this.route = undefined;
    this.track.overrule(record);
    this.seq = Math.max(this.seq, record.seq);
    this.offRoute = true;
  }

  /** Settles the intent from `tick` on. Returns its record if that is news. */
  decide(tick: number): MotionRecord | undefined {
    const { track, mover } = this;
    const { game } = this.context;
    const { epoch, life } = track.newest;
    if (!isAlive(life) || tick < track.newest.tick) return undefined;
    if (tick === this.sentTick && this.sentInTick >= RECORDS_PER_TICK) return undefined;

    const at = track.positionAt(tick);
    const present = track.intentAt(tick);
    if (
      tick < this.committedUntilTick &&
      !intrudes(at, track.positionAt(tick + 1), this.obstaclesNear(at, tick), CONTACT_TILES)
    ) {
      return undefined;
    }
    const wish = this.wishAt(at, present);
    if (wish.kind === "stop" && present.kind === "stop") return undefined;
    const record = { seq: this.seq + SEQ_STEP, epoch, life, tick, x: at.x, y: at.y, intent: wish };
    if (wish.kind !== "stop" && isSolid(game, record, at, tick)) {
      record.intent = steerAround(mover, at, wish, present, this.obstaclesNear(at, tick), this.committedUntilTick > 0);
      this.offRoute = record.intent !== wish;
      if (this.offRoute) this.route?.handleBlocked(at);
    }
    if (!this.isNews(record, present)) return undefined;

    this.seq = record.seq;
    this.committedUntilTick = this.offRoute
      ? tick + game.ticks(record.intent.kind === "stop" ? WAIT_MS : DETOUR_MS)
      : 0;
    this.sentInTick = tick === this.sentTick ? this.sentInTick + 1 : 1;
    this.sentTick = tick;
    track.forgetBefore(tick - game.ticks(HISTORY_MS));
    track.add(record);
    return record;
  }

  /** Where the solid avatars near `at` stand at `tick` and the tick after. */
  private obstaclesNear(at: Point, tick: number): Obstacle[] {
    const { game, sightings, lookout } = this.context;
    const obstacles: Obstacle[] = [];
    const near = lookout.look(at, tick, (other) =>
      sightings.get(other.id) === other ? other.track?.positionAt(tick) : undefined,
    );
    for (const { track, marginTiles } of near) {
      const place = track?.positionAt(tick);
      if (!track || !place || !isSolid(game, track.recordAt(tick), place, tick)) continue;
      for (const { x, y } of [place, track.positionAt(tick + 1)]) obstacles.push({ x, y, marginTiles });
    }
    return obstacles;
  }

  private wishAt(at: Point, present: Intent): Intent {
    if (!this.route) return this.held;
    if (this.offRoute) this.route.rejoin(at);
    this.offRoute = false;
    const wish = this.route.intentFrom(at, present);
    if (wish.kind === "stop") this.route = undefined;
    return wish;
  }

  private isNews(record: MotionRecord, present: Intent): boolean {
    const { intent, tick } = record;
    if (sameIntent(intent, present)) {
      const ageTicks = tick - this.track.recordAt(tick).tick;
      return intent.kind !== "stop" && ageTicks >= this.mover.lapseTicks - this.context.game.ticks(REFRESH_EARLY_MS);
    }
    // Pressing against a wall is the same as standing.
    const stuck = present.kind === "stop" && distance(record, stepsAhead(this.mover, record, intent, 1)) === 0;
    if (stuck) this.route = undefined;
    return !stuck;
  }
}
