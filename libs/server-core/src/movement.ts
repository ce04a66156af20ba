import {
  blockedStep,
  CONTACT_TILES,
  type Cursor,
  distance,
  isSolid,
  MARGIN_CAP_TILES,
  NO_WALLS,
  type Obstacle,
  step,
} from "@nearfield/rules";
import type { Point } from "@nearfield/world";
import type { Audiences } from "./audiences.ts";
import type { Body } from "./body.ts";
import type { Context } from "./context.ts";

/** At most five corrections a second. */
const CORRECTION_GAP_MS = 200;

function contactOf({ game, living, tick, members }: Context, body: Body): Point | undefined {
  const others: Obstacle[] = [];
  const nearTiles = CONTACT_TILES + 2 * game.stepTiles + (members ? MARGIN_CAP_TILES : 0);
  for (const other of living.within(body.before, nearTiles)) {
    if (other === body || !isSolid(game, other.track.recordAt(tick - 1), other.before, tick - 1)) continue;
    others.push({ x: other.before.x, y: other.before.y, marginTiles: members?.marginOf(other.home) ?? 0 });
  }
  if (others.length === 0 || !isSolid(game, body.track.recordAt(tick - 1), body.before, tick - 1)) return undefined;
  return blockedStep(game, body.before, body, others);
}

function metWall({ game, tick }: Context, body: Body): boolean {
  const free: Cursor = { ...body.before };
  step({ ...game, walls: NO_WALLS }, free, body.track.intentAt(tick - 1));
  return distance(free, body) > 0;
}

/** Simulates an avatar's intents for the settled tick, with contact, and speaks only where the result differs. */
export function settleMovement(context: Context, audiences: Audiences, body: Body): void {
  const { game, tick, authority } = context;
  const { track, before } = body;
  const moved = body.x !== before.x || body.y !== before.y;
  // Under a lease nobody can be near, so there is nothing to look for.
  const checked = moved && authority.contact === "server" && tick > body.leaseUntilTick;
  const blocked = checked && distance(before, body) < 2 * game.stepTiles ? contactOf(context, body) : undefined;
  if (blocked || body.needsBase || (!authority.predictWalls && metWall(context, body))) {
    body.rebase(tick, blocked ?? body, track.intentAt(tick), track.recordAt(tick).seq);
  }
  if (body.unsaidBase && tick - body.correctedTick >= game.ticks(CORRECTION_GAP_MS)) {
    body.correctedTick = tick;
    audiences.publishBase(body);
    context.onEvent?.({ type: "correction", avatar: body.id, tick });
  }
}
