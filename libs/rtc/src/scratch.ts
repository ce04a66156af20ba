import { MAX_DATAGRAM_BYTES } from "./limits.ts";

/** Space for one packet at a time. Its views are kept, since making one costs as much as filling it. */
export class Scratch {
  readonly #bytes = Buffer.alloc(MAX_DATAGRAM_BYTES);
  readonly #views = new Array<Buffer | undefined>(MAX_DATAGRAM_BYTES + 1).fill(undefined);

  /** Holds whatever the last user left, and is overwritten by the next. */
  take(length: number): Buffer {
    this.#views[length] ??= this.#bytes.subarray(0, length);
    return this.#views[length];
  }
}
