/** Which server should hold which room. */

import { MATCH } from "@nearfield/protocol";
import { nameOf } from "@nearfield/runtime";
import type { Assignment, Heartbeat } from "./registry.ts";

/** Shares of a server's limit. Between the two marks no room moves, so none comes straight back. */
const RELIEF_MARK = 0.9;
const EVENING_MARK = 0.5;
/** A room that costs less than this share of the limit is not worth a move for relief, and is safe to move unmeasured. */
const LIGHT = 0.05;

export interface Move {
  readonly room: string;
  readonly to: string;
}

export interface PlacementInput {
  readonly self: Heartbeat;
  /** The others that are known to be alive. */
  readonly others: readonly Heartbeat[];
  readonly assignments: ReadonlyMap<string, Assignment>;
  /** The time in the core of each room that is held here. */
  readonly rooms: ReadonlyMap<string, { readonly busy: number }>;
  /** No room has moved for long enough that every load shows the present placement. */
  readonly calm: boolean;
  /** It has been over its limit for as long. */
  readonly overloaded: boolean;
}

function countOf(assignments: ReadonlyMap<string, Assignment>, server: string): number {
  return [...assignments.values()].filter(({ holder, heir }) => (holder || heir) === server).length;
}

/** The taker of each vacant room. Every server works it out alike, so that they seldom race for one. */
export function takersOf(
  servers: readonly Heartbeat[],
  assignments: ReadonlyMap<string, Assignment>,
): Map<string, string> {
  const willing = servers.filter(({ busy, limit, wary }) => busy < limit && !wary);
  const takers = (willing.length > 0 ? willing : servers).map(({ id }) => ({ id, count: countOf(assignments, id) }));
  const taken = new Map<string, string>();
  for (const [room, { holder, heir }] of assignments) {
    if (holder !== "") continue;
    if (servers.some(({ id }) => id === heir)) {
      taken.set(room, heir);
    } else if (takers.length > 0) {
      const taker = takers.reduce((fewest, other) => (other.count < fewest.count ? other : fewest));
      taker.count++;
      taken.set(room, taker.id);
    }
  }
  return taken;
}

/** The room that this server should give away now, if any. The match room stays, since relayed players hang on it. */
export function nextMove({ self, others, assignments, rooms, calm, overloaded }: PlacementInput): Move | undefined {
  // Until the rooms of a server that has gone are shared out, the counts mean nothing.
  if ([...assignments.values()].some(({ holder, heir }) => holder === "" && heir === "")) return undefined;
  // Sockets and Redis cost time outside the cores, and that time moves with the rooms too.
  const inCores = [...rooms.values()].reduce((sum, { busy }) => sum + busy, 0);
  const scale = inCores > 0 ? Math.max(1, self.busy / inCores) : 1;
  const options = [...rooms]
    .filter(([room]) => room !== nameOf(MATCH))
    .flatMap(([room, { busy }]) =>
      others
        .filter(({ wary }) => !wary)
        .map((other) => ({
          move: { room, to: other.id },
          relief: (busy * scale) / self.limit,
          theirLoad: (other.busy + busy * scale) / other.limit,
          theirCount: countOf(assignments, other.id),
        })),
    );
  if (overloaded) {
    const worst = ({ relief, theirLoad }: (typeof options)[number]): number =>
      Math.max(self.busy / self.limit - relief, theirLoad);
    return options
      .filter(({ relief, theirLoad }) => relief >= LIGHT && theirLoad < RELIEF_MARK)
      .sort((a, b) => worst(a) - worst(b))[0]?.move;
  }
  // Of equally light rooms the last goes first, which keeps neighbouring stripes of the map together.
  const weight = ({ relief }: (typeof options)[number]): number => Math.floor(relief / LIGHT);
  const places = [...assignments.keys()];
  return options
    .filter(({ theirCount, theirLoad }) => theirCount + 2 <= rooms.size && theirLoad < EVENING_MARK)
    .filter((option) => calm || weight(option) === 0)
    .sort(
      (a, b) =>
        a.theirCount - b.theirCount ||
        weight(a) - weight(b) ||
        places.indexOf(b.move.room) - places.indexOf(a.move.room),
    )[0]?.move;
}
