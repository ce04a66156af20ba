import { CONTACT_TILES } from "@nearfield/rules";
import type { Audiences } from "./audiences.ts";
import type { Body } from "./body.ts";
import type { Context } from "./context.ts";
import type { Rivals } from "./rivals.ts";

/** A shorter lease is not worth its message, and a renewal is sent this far ahead of need. */
const SPARE_MS = 160;

/** Lends an avatar's movement to its client until the earliest tick at which anyone could touch it. */
export function leaseMovement(context: Context, audiences: Audiences, rivals: Rivals, body: Body): void {
  const { game, tick, policy } = context;
  if (context.authority.movement !== "lease" || context.members || tick < body.leaseCheckTick || !body.alive) return;
  const rivalTiles = rivals.nearestTiles(body, body);
  const safeTicks = Math.max(0, Math.floor((rivalTiles - CONTACT_TILES) / (2 * game.stepTiles)));
  const spareTicks = game.ticks(SPARE_MS);
  const leadTicks = rivals.deliveryTicks(body) + spareTicks;
  const ticks = Math.floor(
    policy.leaseTicks({ subject: "movement", avatar: body.id, tick, rivalTiles, safeTicks, leadTicks }),
  );
  body.leaseCheckTick = tick + Math.max(spareTicks, ticks > 0 ? ticks - leadTicks : 0);
  if (!(ticks > 0) || tick + ticks <= body.leaseUntilTick) return;
  body.leaseUntilTick = tick + ticks;
  audiences.publishLease(body);
}
