/**
 * A shared lease reserves an item for all who can reach it soon. Their proxies exchange seals and claims, and tell the
 * earliest that it has won. The server waits for the same seals, so it comes to the same result.
 */
import { addressOf, type Case, type ProxyToServer } from "@nearfield/protocol";
import { checkpointAt, earliestArrival, isHeld, PROXIMITY_POLICY, RESERVE_MS, RIVAL_LIMIT } from "@nearfield/rules";
import type { Body } from "./body.ts";
import type { Context } from "./context.ts";
import type { Item, SharedLease } from "./item.ts";
import type { Rivals } from "./rivals.ts";

/** It is renewed when half of this is left. A longer one has more rivals to wait for. */
const LEASE_MS = 1200;
/** A proxy that has been silent for longer would keep the item from everyone. */
const SILENT_MS = 1200;
const FALLBACK_MS = 60_000;

/** A held item depends on its guards too, and proxies know only the built-in way to pick a winner. */
export function isShareable({ authority, policy }: Context, { rules }: Item): boolean {
  return authority.pickup === "edge" && policy.winner === PROXIMITY_POLICY.winner && !isHeld(rules);
}

/**
 * Offers or renews one, if `body` could be at the item by the time that a later offer arrives. Returns whether it did.
 */
export function shareItem(context: Context, rivals: Rivals, item: Item, body: Body, nextTick: number): boolean {
  const { game, tick, round, horizon } = context;
  const { sharedLease: old, rules } = item;
  const { reachTiles } = rules;
  if (!isShareable(context, item) || item.lease || item.claims.length > 0 || !item.isWantedBy(body)) return false;
  if (old && old.untilTick > tick + game.ticks(LEASE_MS / 2)) return false;
  // Any sooner, it would stand in the way of a lease for one.
  if (earliestArrival(game, body, tick, item, reachTiles) > nextTick + rivals.deliveryTicks(body)) return false;
  if (!rivals.isKnown(item, body)) return false;

  const untilTick = Math.min(tick + game.ticks(LEASE_MS), round.endTick);
  const firstTick = Math.max(tick, old?.untilTick ?? 0) + 1;
  const tiles = reachTiles + (untilTick - tick + 1) * game.stepTiles;
  const arrivalOf = (other: Body): number =>
    earliestArrival(game, other, other.rests ? checkpointAt(game, tick) : tick, item, reachTiles);
  const near = context.around(item, tiles).filter((other) => arrivalOf(other) <= untilTick);
  if (near.some(({ sharesFromTick, home }) => tick < sharesFromTick || context.isBlamed(home))) return false;
  const newcomers = near
    .filter((other) => !old?.rivals.some(({ avatar }) => avatar === other.id))
    .map((other) => ({
      avatar: other.id,
      proxy: other.home,
      team: other.profile.team,
      tick: Math.max(firstTick, arrivalOf(other)),
      claimed: false,
    }));
  const all = [...(old?.rivals ?? []), ...newcomers];
  const proxies = new Set(all.map(({ proxy }) => proxy));
  const isHeard = (proxy: number): boolean => horizon.heardTickOf(proxy) > tick - game.ticks(SILENT_MS);
  if (untilTick < firstTick || all.length > RIVAL_LIMIT || !proxies.values().every(isHeard)) return false;

  const lease = { untilTick, rivals: all };
  item.sharedLease = lease;
  const { generation } = item.state;
  const message = { ...lease, type: "sharedLease", item: item.id, generation, renewal: old !== undefined } as const;
  for (const proxy of proxies) context.announce(addressOf("proxy", proxy), message);
  return true;
}

/** The rival that a claim is of, if that one is still in the running. A `leased` claim may come by a new proxy. */
export function claimant(
  { rivals, untilTick }: SharedLease,
  proxy: number,
  claim: Case<ProxyToServer, "claim">,
): SharedLease["rivals"][number] | undefined {
  const rival = rivals.find(({ avatar }) => avatar === claim.avatar);
  if (!rival || (rival.proxy !== proxy && !claim.leased)) return undefined;
  return Math.max(claim.tick, rival.tick) <= untilTick ? rival : undefined;
}

/**
 * Whether all have answered for the whole of it, or the wait for them has run out. Withholding a seal looks like loss,
 * so all that it costs is that the next contests near that avatar are the server's.
 */
export function concludes({ game, tick, startTick, bodies }: Context, { rivals, untilTick }: SharedLease): boolean {
  if (tick <= untilTick) return false;
  const silent = rivals.filter((rival) => !rival.claimed && rival.tick <= untilTick);
  if (silent.length > 0 && tick <= Math.max(untilTick, startTick) + game.ticks(RESERVE_MS)) return false;
  for (const body of silent.flatMap(({ avatar }) => bodies.get(avatar) ?? []))
    body.sharesFromTick = tick + game.ticks(FALLBACK_MS);
  return true;
}
