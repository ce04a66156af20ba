const FORMAT = new Intl.NumberFormat("en-GB", { maximumSignificantDigits: 3 });

export function shown(value: number | null | undefined): string {
  return typeof value === "number" ? FORMAT.format(value) : "–";
}

/** The first line of cells is the head. */
export function markdownTable(cells: readonly (readonly string[])[]): string {
  const widths = (cells[0] ?? []).map((_, column) => Math.max(...cells.map((line) => line[column]?.length ?? 0)));
  const rule = widths.map((width) => "-".repeat(width));
  return cells
    .toSpliced(1, 0, rule)
    .map((line) => `| ${line.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(" | ")} |`)
    .join("\n");
}
