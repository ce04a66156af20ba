export interface LeaseQuestion {
  /** `movement`, or the kind of the item. */
  readonly subject: string;
  /** The candidate: the avatar itself, or the one nearest to the item. */
  readonly avatar: number;
  /** The settled tick, from which all spans count. */
  readonly tick: number;
  /** To the nearest rival, spawn place or unknown territory. */
  readonly rivalTiles: number;
  /** How long nobody else can possibly arrive. */
  readonly safeTicks: number;
  /** How long the grant takes to reach the client; for an item, or the client to reach it, if that is longer. */
  readonly leadTicks: number;
}

export interface ContestEntry {
  readonly avatar: number;
  /** When the player acted. */
  readonly tick: number;
  /** A fair draw, the same on every replay. */
  readonly lot: number;
}

/** The decisions behind the `lease` and `server` cells of the authority table. */
export interface Policy {
  /**
   * For how many ticks to lend authority; zero refuses. An item is never lent to two players, whatever this returns.
   */
  leaseTicks(question: LeaseQuestion): number;
  /**
   * Picks one of `entries`, which holds at least one valid claim, in order of arrival. Proxies know only the built-in
   * one, so with any other every contest is the server's.
   */
  winner<Entry extends ContestEntry>(entries: readonly Entry[]): Entry;
}

export const PROXIMITY_POLICY: Policy = {
  leaseTicks: ({ safeTicks, leadTicks }) => (safeTicks > leadTicks ? safeTicks : 0),
  winner: (entries) =>
    entries.reduce((best, entry) => ((entry.tick - best.tick || entry.lot - best.lot) < 0 ? entry : best)),
};
