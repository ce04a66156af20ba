/**
 * Holds what peers say against the servers' digests. An avatar on which they differ is taken from its server for a while.
 * That is no blame, since a peer that has lost its server looks the same as one that lies.
 */
import type { Case, FromServer } from "@nearfield/protocol";
import { bucketOf, type Cursor, DIGEST_BUCKETS, digestOf, distance, type MotionRecord, Track } from "@nearfield/rules";
import type { Context } from "./context.ts";

/** How far an avatar can be held from its server's place while a correction, or one lost record, is on its way. */
const UNSURE_TILES = 1.5;
/** The first fallback. Each one that follows soon after lasts twice as long. */
const FALLBACK_MS = 4000;

export function checkDigest(context: Context, server: number, digest: Case<FromServer, "digest">): void {
  const { holdings, uplinks, index, nowMs } = context;
  const { tick, salt } = digest;
  const unsure = new Map(digest.unsure.map(({ avatar, at }) => [avatar, at]));
  const sums = new Uint8Array(DIGEST_BUCKETS);
  const held: Cursor = { x: 0.5, y: 0.5 };
  let buckets = 0;
  for (const { id, listedBy, home, track } of holdings.avatars.values()) {
    if (listedBy !== server || home === index) continue;
    track.locate(tick, held);
    if (!unsure.has(id)) sums[bucketOf(id)] = (sums[bucketOf(id)] as number) + digestOf(salt, id, held);
    else if (distance(held, unsure.get(id) ?? held) > UNSURE_TILES) buckets |= 1 << bucketOf(id);
  }
  for (const [bucket, sum] of sums.entries()) if (sum !== digest.sums[bucket]) buckets |= 1 << bucket;
  if (buckets !== 0) uplinks.send(server, { type: "mismatch", buckets }, true, nowMs);
}

export function handleProof(context: Context, server: number, { tick, snapshot }: Case<FromServer, "proof">): void {
  const { game, holdings } = context;
  const avatar = holdings.avatars.get(snapshot.id);
  if (avatar?.listedBy !== server || avatar.home !== snapshot.home || avatar.session) return;
  const proven = Track.of(game, snapshot.records);
  const errorTiles = (): number => distance(avatar.track.positionAt(tick), proven.positionAt(tick));

  const withheld = errorTiles() > UNSURE_TILES;
  for (const record of snapshot.records) avatar.add(record);
  const contradicted = errorTiles() > 0;
  if (contradicted) {
    avatar.discard(game, snapshot.records[0] as MotionRecord);
    for (const record of snapshot.records) avatar.add(record);
  }
  if (!withheld && !contradicted) return;
  if (context.tick > avatar.fallbackUntilTick) {
    const again = context.tick < avatar.fallbackUntilTick + 4 * avatar.fallbackTicks;
    avatar.fallbackTicks = again ? 2 * avatar.fallbackTicks : game.ticks(FALLBACK_MS);
    avatar.fallbackUntilTick = context.tick + avatar.fallbackTicks;
  }
  askFallback(context, server, avatar.id);
}

/** A new owner knows nothing of a fallback that is running, so it is asked again. */
export function askFallback({ holdings, uplinks, tick, nowMs }: Context, server: number, avatar: number): void {
  const untilTick = holdings.avatars.get(avatar)?.fallbackUntilTick ?? 0;
  if (untilTick >= tick) uplinks.send(server, { type: "fallback", avatar, untilTick }, true, nowMs);
}
