import type { Point } from "@nearfield/world";

/** The text of a map that is all grass, with start places and treasure on the given tiles. */
export function drawField(
  width: number,
  height: number,
  spawns: readonly Point[],
  treasures: readonly Point[],
): string {
  const rows = Array.from({ length: height }, () => Array<string>(width).fill("."));
  for (const { x, y } of spawns) rows[y]?.splice(x, 1, "S");
  for (const { x, y } of treasures) rows[y]?.splice(x, 1, "$");
  return ["format: 1", "map", ...rows.map((row) => row.join(""))].join("\n");
}
