/**
 * A server relays only what a proxy says that it has not delivered, so it cannot know what that proxy's peers hold. At
 * each checkpoint it therefore sends them a digest of the truth, and the records behind any part that does not match.
 */
import { type Address, type Case, type FromServer, indexOf, type ProxyToServer, roleOf } from "@nearfield/protocol";
import { bucketOf, checkpointAt, DIGEST_BUCKETS, digestOf, HISTORY_MS, UNSURE_LIMIT } from "@nearfield/rules";
import type { Context } from "./context.ts";

type Digest = Case<FromServer, "digest">;

export class Digests {
  private readonly context: Context;
  /** The proxies that have a digest to answer. One answer to each bounds the work that they can ask for. */
  private readonly sent = new Set<Address>();
  private untilTick = 0;

  constructor(context: Context) {
    this.context = context;
  }

  send(salt: number): void {
    const { context } = this;
    const { game, tick, authority } = context;
    // What the fast path lost can come to light for as long as a late record counts, also after a change of mode.
    if (authority.fastPath && (authority.movement !== "server" || authority.provisional))
      this.untilTick = tick + game.ticks(HISTORY_MS);
    if (context.members || tick > this.untilTick) return;
    const digests = new Map<Address, Digest & { unsure: Digest["unsure"][number][] }>();
    for (const body of context.owned) {
      const { id: avatar, home, holders } = body;
      const awaited = tick <= body.inheritedTick;
      const sum = digestOf(salt, avatar, body);
      for (const holder of holders) {
        if (roleOf(holder) !== "proxy") continue;
        let digest = digests.get(holder);
        if (!digest) {
          digest = { type: "digest", tick, salt, sums: new Uint8Array(DIGEST_BUCKETS), unsure: [] };
          digests.set(holder, digest);
        }
        // Even an empty digest shows that the server is heard.
        if (indexOf(holder) === home) continue;
        if ((awaited || body.unsaidBase) && digest.unsure.length < UNSURE_LIMIT)
          digest.unsure.push({ avatar, at: awaited ? undefined : { x: body.x, y: body.y } });
        else digest.sums[bucketOf(avatar)] = (digest.sums[bucketOf(avatar)] as number) + sum;
      }
    }
    for (const [holder, digest] of digests) {
      this.sent.add(holder);
      context.send(holder, digest);
    }
  }

  handleMismatch(from: Address, buckets: number): void {
    const { context } = this;
    if (!this.sent.delete(from)) return;
    const tick = checkpointAt(context.game, context.tick);
    for (const body of context.owned) {
      const asked = ((buckets >> bucketOf(body.id)) & 1) === 1;
      if (asked && body.holders.has(from) && body.home !== indexOf(from) && tick > body.inheritedTick)
        context.send(from, { type: "proof", tick, snapshot: body.snapshot(tick) });
    }
  }

  handleFallback(from: Address, { avatar, untilTick }: Case<ProxyToServer, "fallback">): void {
    const { context } = this;
    const body = context.ownedBody(avatar);
    if (!body?.holders.has(from)) return;
    // What came since the proof was not relayed.
    if (!body.fallsBack(from, context.tick))
      context.send(from, { type: "avatar", snapshot: body.snapshot(context.tick) });
    body.fallbacks ??= new Map();
    body.fallbacks.set(from, untilTick);
  }
}
