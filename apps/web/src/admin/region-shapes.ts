/** SVG paths over a grid with one unit to a region. A few paths draw thousands of regions, where elements would be slow. */

export function squaresOf(regions: readonly number[], columns: number): string {
  return regions.map((region) => `M${region % columns} ${Math.floor(region / columns)}h1v1h-1z`).join("");
}

/** The edges between neighbours that are in different groups. Outside the map, the group is `outside`. */
export function edgesOf<Group>(groups: readonly Group[], columns: number, outside: Group): string {
  const rows = groups.length / columns;
  const at = (x: number, y: number): Group => (x < 0 || x >= columns ? outside : (groups[y * columns + x] ?? outside));
  let path = "";
  for (let y = 0; y <= rows; y++) {
    for (let x = 0; x <= columns; x++) {
      if (at(x, y) !== at(x - 1, y)) path += `M${x} ${y}v1`;
      if (at(x, y) !== at(x, y - 1)) path += `M${x} ${y}h1`;
    }
  }
  return path;
}
