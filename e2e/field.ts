/** The text of a map of plain grass, with marker letters on the tiles that hold the given points. */
export function fieldOf(width: number, height: number, markers: Record<string, { x: number; y: number }[]>): string {
  const rows = Array.from({ length: height }, () => Array.from({ length: width }, () => "."));
  for (const [letter, points] of Object.entries(markers)) {
    for (const { x, y } of points) rows[Math.floor(y)][Math.floor(x)] = letter;
  }
  return `format: 1\nmap\n${rows.map((row) => row.join("")).join("\n")}\n`;
}
