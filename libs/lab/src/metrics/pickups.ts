import type { ClientCore, ClientEvent } from "@nearfield/client-core";
import { Mean } from "./mean.ts";

export interface PickupReport {
  readonly avatar: number;
  readonly item: number;
  readonly generation: number;
  readonly outcome: "pending" | "confirmed" | "lost" | "revoked";
  /** The tick on the player's own client. */
  readonly tick: number;
  readonly atMs: number;
  /** The player claimed it under a lease. */
  readonly leased?: boolean;
  /** The player's wire time to the servers. */
  readonly delayMs: number;
  readonly proxy: number;
}

interface Attempt {
  /** The report of the moment at which the player reached the item. */
  readonly reached: PickupReport;
  waitingSinceMs: number | undefined;
  waitedMs: number | undefined;
  confirmed: boolean;
}

/** One appearance of an item. */
interface Find {
  readonly attempts: Map<number, Attempt>;
  readonly winners: Set<number>;
}

/** Tells the moment of reaching an item from the answer to a claim, which may date from before the measured time. */
export function hasJustReached(
  { pickups }: ClientCore["player"],
  event: Extract<ClientEvent, { type: "pickup" }>,
): boolean {
  const pending = pickups.pending.get(event.item);
  return (event.outcome === "pending" || event.outcome === "confirmed") && pending !== undefined && !pending.answered;
}

function sitesOf(attempts: readonly Attempt[]): number {
  return new Set(attempts.map(({ reached }) => reached.proxy)).size;
}

function addWaits(mean: Mean, attempts: readonly Attempt[]): void {
  for (const { waitedMs } of attempts) if (waitedMs !== undefined) mean.add(waitedMs);
}

/** What players were told of their pickups, against what the servers gave them. */
export class Pickups {
  private readonly finds = new Map<string, Find>();
  private readonly response = new Mean();
  private readonly unleasedResponse = new Mean();
  private readonly instant = new Mean();
  private revoked = 0;

  /** A client's `pickup` event. */
  report(report: PickupReport): void {
    const { avatar, outcome, atMs } = report;
    const { attempts } = this.findOf(report.item, report.generation);
    const attempt = attempts.get(avatar) ?? {
      reached: report,
      waitingSinceMs: undefined,
      waitedMs: undefined,
      confirmed: false,
    };
    attempts.set(avatar, attempt);
    if (outcome === "pending") attempt.waitingSinceMs = atMs;
    else if (outcome === "revoked") this.revoked++;
    else {
      // An answer that overturns the first counts from the start again.
      const sinceMs = attempt.waitingSinceMs ?? (attempt.waitedMs && !report.leased ? attempt.reached.atMs : atMs);
      const waitedMs = atMs - sinceMs;
      attempt.waitedMs = waitedMs;
      this.response.add(waitedMs);
      if (!report.leased) this.unleasedResponse.add(waitedMs);
      if (outcome === "confirmed") this.instant.add(attempt.waitingSinceMs === undefined && waitedMs === 0 ? 1 : 0);
      attempt.confirmed ||= outcome === "confirmed";
      attempt.waitingSinceMs = undefined;
    }
  }

  /** A server's `take` event. */
  take(avatar: number, item: number, generation: number): void {
    this.findOf(item, generation).winners.add(avatar);
  }

  /** Whether a player has reported reaching this appearance of an item. */
  knows(item: number, generation: number, avatar: number): boolean {
    return this.finds.get(`${item}/${generation}`)?.attempts.has(avatar) ?? false;
  }

  metrics() {
    const farWins = new Mean();
    const earlierWins = new Mean();
    const sameSite = new Mean();
    const deadHeat = new Mean();
    let pickups = 0;
    let contestedPickups = 0;
    let duplicatePickups = 0;
    for (const { attempts, winners } of this.finds.values()) {
      const all = [...attempts.values()];
      if (all.filter(({ confirmed }) => confirmed).length > 1) duplicatePickups++;
      if (winners.size === 0) continue;
      pickups++;
      if (all.length > 1) contestedPickups++;
      const firstTick = Math.min(...all.map(({ reached }) => reached.tick));
      const leaders = all.filter(({ reached }) => reached.tick === firstTick);
      if (sitesOf(leaders) > 1) addWaits(deadHeat, leaders);
      else if (all.length > 1 && sitesOf(all) === 1) addWaits(sameSite, all);
      const [first, second, third] = all
        .map(({ reached }) => reached)
        .sort((a, b) => a.tick - b.tick || b.delayMs - a.delayMs);
      if (!first || !second || third) continue;
      // Where both got the item, each has won half of the contest.
      const firstWins = winners.has(first.avatar) ? 1 / winners.size : 0;
      if (second.tick === first.tick + 1) earlierWins.add(firstWins);
      else if (second.tick === first.tick && first.delayMs > second.delayMs) farWins.add(firstWins);
    }
    return {
      pickups,
      contestedPickups,
      duplicatePickups,
      revokedPickups: this.revoked,
      responseMeanMs: this.response.value,
      unleasedResponseMeanMs: this.unleasedResponse.value,
      sameSiteResponseMeanMs: sameSite.value,
      deadHeatResponseMeanMs: deadHeat.value,
      instantPickupShare: this.instant.value,
      farWinShare: farWins.value,
      earlierWinShare: earlierWins.value,
      sameTickContests: farWins.count,
      oneTickContests: earlierWins.count,
    };
  }

  private findOf(item: number, generation: number): Find {
    const key = `${item}/${generation}`;
    const find = this.finds.get(key) ?? { attempts: new Map(), winners: new Set() };
    this.finds.set(key, find);
    return find;
  }
}
