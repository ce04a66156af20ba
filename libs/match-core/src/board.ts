import { type Board, type BoardRow, boardRow, encode } from "@nearfield/protocol";
import type { Player } from "./roster.ts";

/** With the asker's own row, the board still fits one packet. */
const BOARD_BYTES = 900;
const BOARD_ROWS = 40;

function rowOf({ avatar: id, profile: { name, team, bot }, score, kills, deaths }: Player): BoardRow {
  return { id, name, team, bot, score, kills, deaths };
}

export function leadingRows(players: Iterable<Player>): BoardRow[] {
  const ranked = [...players].sort((a, b) => b.score - a.score || a.deaths - b.deaths || a.avatar - b.avatar);
  let bytes = 0;
  return ranked
    .slice(0, BOARD_ROWS)
    .map(rowOf)
    .filter((row) => {
      bytes += encode(boardRow, row).length;
      return bytes <= BOARD_BYTES;
    });
}

export function boardFor(leading: readonly BoardRow[], asker: Player | undefined): Board {
  return { rows: !asker || leading.some(({ id }) => id === asker.avatar) ? leading : [...leading, rowOf(asker)] };
}
