/** A binary min-heap of tiles in typed arrays, so that a search allocates nothing once it has grown. */
export class OpenList {
  #priorities = new Float64Array(1024);
  #tiles = new Int32Array(1024);
  size = 0;

  push(tile: number, priority: number): void {
    if (this.size === this.#tiles.length) this.#grow();
    const priorities = this.#priorities;
    const tiles = this.#tiles;
    let slot = this.size++;
    while (slot > 0) {
      const parent = (slot - 1) >> 1;
      if ((priorities[parent] as number) <= priority) break;
      priorities[slot] = priorities[parent] as number;
      tiles[slot] = tiles[parent] as number;
      slot = parent;
    }
    priorities[slot] = priority;
    tiles[slot] = tile;
  }

  /** Removes the tile of lowest priority. The list must not be empty. */
  pop(): number {
    const priorities = this.#priorities;
    const tiles = this.#tiles;
    const lowest = tiles[0] as number;
    const size = --this.size;
    const priority = priorities[size] as number;
    let slot = 0;
    for (let child = 1; child < size; child = 2 * slot + 1) {
      if ((priorities[child + 1] as number) < (priorities[child] as number)) child++;
      if ((priorities[child] as number) >= priority) break;
      priorities[slot] = priorities[child] as number;
      tiles[slot] = tiles[child] as number;
      slot = child;
    }
    priorities[slot] = priority;
    tiles[slot] = tiles[size] as number;
    return lowest;
  }

  #grow(): void {
    const priorities = new Float64Array(2 * this.size);
    const tiles = new Int32Array(2 * this.size);
    priorities.set(this.#priorities);
    tiles.set(this.#tiles);
    this.#priorities = priorities;
    this.#tiles = tiles;
  }
}
