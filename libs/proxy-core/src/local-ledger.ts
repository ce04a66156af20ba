import { afterAwards, type Vitals } from "@nearfield/rules";
import type { Context } from "./context.ts";
import type { HeldAvatar } from "./held-avatar.ts";

/** Of the abilities that may wait for their ticks. */
const ACT_BURST = 8;

/** What this proxy counts for an avatar of its own ahead of the server: hits and abilities in one order, and items. */
export class LocalLedger {
  /** The items that are its own for sure and that its server has not answered for. */
  readonly itemsDue = new Set<number>();
  /** The date of its last attack. */
  attackTick = 0;
  /** The date of its last hit or ability. */
  private countedTick = 0;
  private readonly context: Context;
  private readonly held: HeldAvatar;

  constructor(context: Context, held: HeldAvatar) {
    this.context = context;
    this.held = held;
  }

  get awardedVitals(): Vitals {
    return afterAwards(this.context.game, this.held.vitals as Vitals, this.itemsDue);
  }

  /** A death is dated after every attack that was let through, so that those all stand. */
  dateHit(metTick: number, fatal: boolean): number {
    this.countedTick = Math.max(this.countedTick, this.context.tick + 1, metTick, fatal ? this.attackTick : 0);
    return this.countedTick;
  }

  /** Within a tick the server counts abilities before hits, so one that follows a hit takes the next. */
  dateAct(claimedTick: number): number | undefined {
    if (this.countedTick >= this.context.latestTick + ACT_BURST) return undefined;
    this.countedTick = Math.max(this.countedTick + 1, this.context.tick + 1, claimedTick);
    return this.countedTick;
  }

  /** It has an item that nobody can take from it any more. */
  handleWin(item: number, generation: number): void {
    const state = this.context.subscriptions.itemOf(item)?.state;
    if (state?.present && state.generation === generation) this.itemsDue.add(item);
  }
}
