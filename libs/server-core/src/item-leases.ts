import { addressOf } from "@nearfield/protocol";
import { earliestArrival } from "@nearfield/rules";
import type { Body } from "./body.ts";
import type { Context } from "./context.ts";
import type { Item } from "./item.ts";
import type { Rivals } from "./rivals.ts";
import { isShareable } from "./shared-leases.ts";

/** Far enough that the lease is at the client before the avatar is at the item, on any link within the cap. */
export const OFFER_TILES = 5;
/** A renewal has to add this much to be worth its message. */
const RENEWAL_MS = 600;

/** Lends `item` to `body` if nobody else could reach it first. Returns whether the item is now lent to it. */
export function leaseItem(context: Context, rivals: Rivals, item: Item, body: Body): boolean {
  const { game, tick, policy } = context;
  const { lease, state, kind } = item;
  const home = addressOf("proxy", body.home);
  if ((lease && lease.avatar !== body.id) || item.claims.length > 0 || !context.room.connected.has(home)) return false;
  if (item.sharedLease || context.isBlamed(body.home) || !item.isWantedBy(body)) return false;

  const { reachTiles, guardTiles } = item.rules;
  const rivalTiles = rivals.nearestTiles(item, body);
  // It ends in time for the holder's report and a shared lease to cross the wire, before a rival can be there.
  const handoverTicks = isShareable(context, item) ? 2 * rivals.deliveryTicks(body) : 0;
  const safeTicks = Math.max(0, Math.floor((rivalTiles - guardTiles) / game.stepTiles) - 1 - handoverTicks);
  const walkTicks = earliestArrival(game, body, 0, item, reachTiles);
  const leadTicks = Math.max(walkTicks, rivals.deliveryTicks(body));
  const ticks = Math.floor(
    policy.leaseTicks({ subject: kind, avatar: body.id, tick, rivalTiles, safeTicks, leadTicks }),
  );
  const untilTick = tick + ticks;
  if (!(ticks > 0) || (lease && untilTick < lease.untilTick + game.ticks(RENEWAL_MS))) return false;
  item.lease = { avatar: body.id, team: body.profile.team, untilTick };
  context.announce(home, {
    type: "itemLease",
    avatar: body.id,
    item: item.id,
    generation: state.generation,
    untilTick,
  });
  return true;
}
