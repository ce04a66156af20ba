/** A number in [0, 1) that depends only on its arguments, so that chunks agree where they meet. */
export function scatter(x: number, y: number, salt: number): number {
  let bits = Math.imul(x, 0x27d4eb2d) ^ Math.imul(y, 0x165667b1) ^ Math.imul(salt + 1, 0x9e3779b1);
  bits = Math.imul(bits ^ (bits >>> 15), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

/** Smooth noise in [0, 1), with hills about `sizeTiles` apart. */
export function swell(x: number, y: number, sizeTiles: number, salt: number): number {
  const column = Math.floor(x / sizeTiles);
  const row = Math.floor(y / sizeTiles);
  const across = x / sizeTiles - column;
  const down = y / sizeTiles - row;
  const top = scatter(column, row, salt) * (1 - across) + scatter(column + 1, row, salt) * across;
  const bottom = scatter(column, row + 1, salt) * (1 - across) + scatter(column + 1, row + 1, salt) * across;
  return top * (1 - down) + bottom * down;
}
