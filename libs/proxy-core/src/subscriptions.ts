import { type Game, type ItemState, VIEW_HEIGHT_TILES, VIEW_WIDTH_TILES } from "@nearfield/rules";
import { HeldItem } from "./held-item.ts";
import type { Session } from "./session.ts";
import type { Uplinks } from "./uplinks.ts";

/** Keeps a player who walks along the edge of a margin from fetching the same region again and again. */
const LINGER_MS = 1500;

export interface Subscription {
  readonly server: number;
  /** How many sessions want it. */
  wanted: number;
  unwantedSinceMs: number;
  /**
   * The proxies subscribed to it, this one included. Unknown until its state has arrived, and then it is held.
   * It outlasts the loss of the server, so that the fast path goes on.
   */
  audience: readonly number[] | undefined;
  items: HeldItem[];
}

/** The regions that a proxy's clients need. */
export class Subscriptions {
  readonly regions = new Map<number, Subscription>();
  private readonly game: Game;
  private readonly uplinks: Uplinks;
  /** It holds every region, whoever its players are. */
  private readonly whole: boolean;

  constructor(game: Game, uplinks: Uplinks) {
    this.game = game;
    this.uplinks = uplinks;
    this.whole = game.settings.topology === "replicated";
    for (let region = 0; this.whole && region < game.regions.count; region++) this.subscribe(region, 0).wanted++;
  }

  audienceOf(region: number): readonly number[] | undefined {
    return this.regions.get(region)?.audience;
  }

  /** Subscribes to the regions within the margin of a session's focus, and to the one that its avatar counts as in. */
  follow(session: Session, nowMs: number): void {
    if (this.whole) return;
    const { focus, placement } = session;
    const wide = this.game.settings.marginTiles;
    const high = Math.max(0, wide - (VIEW_WIDTH_TILES - VIEW_HEIGHT_TILES) / 2);
    const regions =
      focus && (wide > 0 || !placement)
        ? this.game.regions.touching(focus.x - wide, focus.y - high, focus.x + wide, focus.y + high)
        : [];
    if (placement && !regions.includes(placement.region)) regions.push(placement.region);
    this.assign(session, regions, nowMs);
  }

  assign(session: Session, regions: readonly number[], nowMs: number): void {
    const before = session.regions;
    if (before.length === regions.length && before.every((region, index) => region === regions[index])) return;
    session.regions = regions;
    for (const region of regions) this.subscribe(region, nowMs).wanted++;
    for (const region of before) {
      const subscription = this.regions.get(region) as Subscription;
      if (--subscription.wanted === 0) subscription.unwantedSinceMs = nowMs;
    }
  }

  itemOf(id: number): HeldItem | undefined {
    const spot = this.game.items[id];
    return spot && this.regions.get(this.game.regions.at(spot.x, spot.y))?.items.find((held) => held.id === id);
  }

  setItem(id: number, state: ItemState): void {
    const spot = this.game.items[id];
    const items = spot && this.regions.get(this.game.regions.at(spot.x, spot.y))?.items;
    if (!spot || !items) return;
    let item = items.find((held) => held.id === id);
    if (!item) {
      item = new HeldItem(id, spot);
      items.push(item);
    }
    item.setState(state);
  }

  handleConnect(server: number, nowMs: number): void {
    for (const [region, subscription] of this.regions) {
      if (subscription.server === server) this.uplinks.send(server, { type: "subscribe", region }, true, nowMs);
    }
  }

  /** Gives up the regions that nobody wants. Returns the proxies that share one of the others. */
  sweep(nowMs: number): Set<number> {
    const sharers = new Set<number>();
    for (const [region, { server, wanted, unwantedSinceMs, audience }] of this.regions) {
      if (wanted > 0 || nowMs - unwantedSinceMs < LINGER_MS) {
        this.uplinks.need(server, nowMs);
        for (const proxy of audience ?? []) sharers.add(proxy);
        continue;
      }
      this.regions.delete(region);
      if (this.uplinks.isConnected(server)) this.uplinks.send(server, { type: "unsubscribe", region }, false, nowMs);
    }
    return sharers;
  }

  private subscribe(region: number, nowMs: number): Subscription {
    let subscription = this.regions.get(region);
    if (subscription) return subscription;
    const server = this.game.owners[region] as number;
    subscription = { server, wanted: 0, unwantedSinceMs: nowMs, audience: undefined, items: [] };
    this.regions.set(region, subscription);
    if (this.uplinks.need(server, nowMs).connected)
      this.uplinks.send(server, { type: "subscribe", region }, true, nowMs);
    return subscription;
  }
}
