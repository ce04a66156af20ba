import { type Board, type BoardRow, boardRow, encode } from "@nearfield/protocol";
import { personOf } from "./person.ts";
import type { Player } from "./roster.ts";

/** With the asker's own row, the board still fits one packet. */
const BOARD_BYTES = 900;
const BOARD_ROWS = 40;

export function rowOf({ avatar: id, key, profile: { name, team, bot }, score, kills, deaths }: Player): BoardRow {
  return { id, person: personOf(key), name, team, bot, score, kills, deaths };
}

export function leadingRows(rows: Iterable<BoardRow>): BoardRow[] {
  const ranked = [...rows].sort((a, b) => b.score - a.score || a.deaths - b.deaths || a.id - b.id);
  let bytes = 0;
  return ranked.slice(0, BOARD_ROWS).filter((row) => {
    bytes += encode(boardRow, row).length;
    return bytes <= BOARD_BYTES;
  });
}

export function boardFor(leading: readonly BoardRow[], own: BoardRow | undefined, final: boolean): Board {
  return { rows: !own || leading.some(({ id }) => id === own.id) ? leading : [...leading, own], final };
}
