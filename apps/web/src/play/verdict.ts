import type { Board, Standings } from "@nearfield/protocol";
import { leadersOf } from "@nearfield/rules";
import { teamLook } from "../art/teams.ts";

/** The heading of a finished match. Only one who was playing at the whistle has a row, and so can have won. */
export function verdictOf({ scores }: Standings, board: Board | undefined, self: number | undefined): string {
  const rows = board?.final ? board.rows : [];
  const byTeam = scores.length > 0;
  const leaders = leadersOf(byTeam ? scores : rows.map(({ score }) => score));
  const [first] = leaders;
  if (first === undefined) return "Time is up";
  if (leaders.length > 1) return "A draw";
  const own = rows.find(({ id }) => id === self);
  if (byTeam) return `${first === own?.team ? "Victory! " : ""}${teamLook(first).name} wins`;
  return rows[first] === own ? "Victory!" : `${rows[first]?.name} wins`;
}
