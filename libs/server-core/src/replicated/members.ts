import { addressOf, type Case, EVERYONE, type FromServer, type Member } from "@nearfield/protocol";
import { earliestArrival, MARGIN_CAP_TILES, MARGIN_STEPS, marginTilesFor } from "@nearfield/rules";
import type { Point } from "@nearfield/world";
import type { Body } from "../body.ts";
import type { Context } from "../context.ts";

const MARK_EVERY_TICKS = 2;

type Mark = Case<FromServer, "mark">;

/** The replicas of a replicated world, as one of them knows them: how far off each is, and how lately it was heard. */
export class Members {
  /** In the same order at every replica, this one included. */
  all: readonly Member[] = [];
  private readonly context: Context;
  private readonly marks = new Map<number, Mark>();
  private readonly margins: number[] = [];

  constructor(context: Context) {
    this.context = context;
  }

  get others(): number[] {
    return this.all.map(({ proxy }) => proxy).filter((proxy) => proxy !== this.context.index);
  }

  get allLinked(): boolean {
    return this.others.every((server) => this.context.room.connected.has(addressOf("server", server)));
  }

  /** Items are dealt out in turn, and again whenever the members change (Rokkatan §3.4 and §4.4). */
  ownerOf(item: number): number {
    return this.all[item % this.all.length]?.proxy ?? this.context.index;
  }

  /** Returns those that have gone, or have started again. */
  change(members: readonly Member[]): number[] {
    const stays = (old: Member): boolean => members.some(({ incarnation }) => incarnation === old.incarnation);
    const gone = this.all.filter((old) => !stays(old)).map(({ proxy }) => proxy);
    this.all = members;
    return gone;
  }

  /** The virtual collision area of that replica's avatars. Until its delay is known, it is as large as it can be. */
  marginOf(server: number): number {
    return server === this.context.index ? 0 : (this.margins[server] ?? MARGIN_CAP_TILES);
  }

  setDelay(server: number, delayMs: number): void {
    const { game, index } = this.context;
    const tiles = marginTilesFor(game, delayMs);
    const before = this.margins[server] ?? Number.POSITIVE_INFINITY;
    // It grows at once, and shrinks only by more than jitter would make it.
    if (delayMs === 0 || (tiles <= before && tiles >= before - 1 / MARGIN_STEPS)) return;
    this.margins[server] = tiles;
    this.context.send(addressOf("proxy", index), { type: "margin", proxy: server, tiles });
  }

  handleMark(server: number, mark: Mark): void {
    this.marks.set(server, mark);
  }

  handleDisconnect(server: number): void {
    this.marks.delete(server);
  }

  /** Ends all that this replica has to say of the settled tick. */
  mark(): void {
    const { tick } = this.context;
    if (tick % MARK_EVERY_TICKS !== 0) return;
    const heardTick = Math.min(tick, ...this.others.map((server) => this.marks.get(server)?.tick ?? 0));
    this.context.send(EVERYONE, { type: "mark", tick, heardTick });
  }

  /**
   * Whether no other replica can have had an avatar within `tiles` of `place` since it was last heard, and each would
   * find that `body` can have. Two replicas therefore never both get a yes, however slow their link (Rokkatan §4.3).
   */
  isAlone(body: Body, place: Point, tiles: number): boolean {
    const { game, tick, bodies } = this.context;
    if (body.unsaidBase || this.others.some((server) => (this.marks.get(server)?.heardTick ?? 0) <= body.jumpedTick))
      return false;
    for (const other of bodies.values()) {
      const mark = this.marks.get(other.owner);
      if (!mark) continue;
      const heardTick = Math.min(mark.tick, tick);
      if (earliestArrival(game, other.track.positionAt(heardTick), heardTick, place, tiles) <= tick + 1) return false;
    }
    return true;
  }
}
