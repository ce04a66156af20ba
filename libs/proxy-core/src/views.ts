/** Tells each client of what enters and leaves its view, and so of nothing else. */
import { type Game, inView, VIEW_HEIGHT_TILES, VIEW_MARGIN_TILES, VIEW_WIDTH_TILES } from "@nearfield/rules";
import type { Point } from "@nearfield/world";
import type { HeldAvatar } from "./held-avatar.ts";
import type { Holdings } from "./holdings.ts";
import { UNHURRIED_GAP_MS } from "./pacing.ts";
import type { Session } from "./session.ts";
import type { Subscriptions } from "./subscriptions.ts";
import { StateKey } from "./viewer.ts";

const HALF_WIDTH_TILES = VIEW_WIDTH_TILES / 2 + VIEW_MARGIN_TILES;
const HALF_HEIGHT_TILES = VIEW_HEIGHT_TILES / 2 + VIEW_MARGIN_TILES;
/** Leaving is not seen, so it can ride on any later packet. */
const LEAVE_GAP_MS = 250;
/** One that enters the margin further out than this cannot be in the picture soon, so even a quiet link can wait. */
const OUTER_MARGIN_TILES = 1.1;

export class Views {
  private readonly game: Game;
  private readonly holdings: Holdings;
  private readonly subscriptions: Subscriptions;
  private stamp = 0;

  constructor(game: Game, holdings: Holdings, subscriptions: Subscriptions) {
    this.game = game;
    this.holdings = holdings;
    this.subscriptions = subscriptions;
  }

  regionsInView({ x, y }: Point): number[] {
    return this.game.regions.touching(
      x - HALF_WIDTH_TILES,
      y - HALF_HEIGHT_TILES,
      x + HALF_WIDTH_TILES,
      y + HALF_HEIGHT_TILES,
    );
  }

  refresh(session: Session, focus: Point, nowMs: number): void {
    this.stamp++;
    this.refreshAvatars(session, focus, nowMs);
    this.refreshItems(session, focus);
  }

  clear(session: Session): void {
    for (const avatar of session.avatars) avatar.viewers.delete(session);
    for (const item of session.items) item.viewers.delete(session);
  }

  private refreshAvatars(session: Session, focus: Point, nowMs: number): void {
    if (session.own) this.see(session, session.own, focus, nowMs);
    for (const avatar of this.holdings.shown.within(focus, HALF_WIDTH_TILES, HALF_HEIGHT_TILES))
      this.see(session, avatar, focus, nowMs);
    for (const avatar of session.avatars) {
      if (avatar.stamp === this.stamp) continue;
      session.avatars.delete(avatar);
      avatar.viewers.delete(session);
      session.link.withdrawState(StateKey.vitals(avatar.id));
      session.link.withdrawState(StateKey.record(avatar.id));
      session.sendStateBy(StateKey.profile(avatar.id), { type: "gone", avatar: avatar.id }, nowMs + LEAVE_GAP_MS);
    }
  }

  private see(session: Session, avatar: HeldAvatar, focus: Point, nowMs: number): void {
    avatar.stamp = this.stamp;
    if (session.avatars.has(avatar) || !avatar.profileBytes || !avatar.vitalsBytes) return;
    session.avatars.add(avatar);
    avatar.viewers.add(session);
    const distant = !inView(focus, avatar, OUTER_MARGIN_TILES);
    const send = (key: number, bytes: Uint8Array): void => {
      if (distant) session.sendStateBy(key, bytes, nowMs + UNHURRIED_GAP_MS, avatar);
      else session.sendState(key, bytes, UNHURRIED_GAP_MS, avatar);
    };
    send(StateKey.profile(avatar.id), avatar.profileBytes);
    send(StateKey.vitals(avatar.id), avatar.vitalsBytes);
    if (avatar.session !== session) send(StateKey.record(avatar.id), avatar.recordBytes);
  }

  private refreshItems(session: Session, focus: Point): void {
    for (const region of this.regionsInView(focus)) {
      for (const item of this.subscriptions.regions.get(region)?.items ?? []) {
        if (!inView(focus, item.spot)) continue;
        item.stamp = this.stamp;
        if (session.items.has(item)) continue;
        session.items.add(item);
        item.viewers.add(session);
        session.sendState(StateKey.item(item.id), item.bytes, UNHURRIED_GAP_MS, item.spot);
      }
    }
    for (const item of session.items) {
      if (item.stamp === this.stamp) continue;
      session.items.delete(item);
      item.viewers.delete(session);
      session.sendState(StateKey.item(item.id), { type: "itemGone", item: item.id }, LEAVE_GAP_MS);
    }
  }
}
