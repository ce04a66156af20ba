import { CHECKPOINT_MS, CONTACT_TILES } from "@nearfield/rules";
import type { Audiences } from "./audiences.ts";
import type { Body } from "./body.ts";
import type { Context } from "./context.ts";
import type { Rivals } from "./rivals.ts";

/** A shorter lease is not worth its message. */
const SPARE_MS = 160;

/**
 * At a checkpoint, lends an avatar's movement to its client until the earliest tick at which anyone could touch it.
 * Away from the borders, the avatar then rests.
 */
export function leaseMovement(context: Context, audiences: Audiences, rivals: Rivals, body: Body): void {
  const { game, tick, authority } = context;
  if (context.members || !body.alive || context.isBlamed(body.home)) return;
  const inland = game.neighboursOf(body.region).length === 0;
  const nextTick = tick + game.ticks(CHECKPOINT_MS);
  if (authority.movement === "lease" && nextTick > body.leaseCheckTick)
    renew(context, audiences, rivals, body, inland ? 2 : 1);
  const settled = !body.unsaidBase && !body.stranded && body.leavesTick === 0;
  body.rests = inland && settled && authority.predictWalls && nextTick <= body.leaseUntilTick;
}

function renew(context: Context, audiences: Audiences, rivals: Rivals, body: Body, regionsKnown: number): void {
  const { game, tick, policy } = context;
  const rivalTiles = rivals.nearestTiles(body, body, regionsKnown);
  const safeTicks = Math.max(0, Math.floor((rivalTiles - CONTACT_TILES) / (2 * game.stepTiles)));
  const leadTicks = rivals.deliveryTicks(body) + game.ticks(SPARE_MS);
  const ticks = Math.floor(
    policy.leaseTicks({ subject: "movement", avatar: body.id, tick, rivalTiles, safeTicks, leadTicks }),
  );
  if (!(ticks > 0) || tick + ticks <= body.leaseUntilTick) return;
  body.leaseUntilTick = tick + ticks;
  body.leaseCheckTick = body.leaseUntilTick - leadTicks;
  audiences.publishLease(body);
}
