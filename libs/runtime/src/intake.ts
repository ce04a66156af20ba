import type { Connection } from "./connection.ts";

/** How long one turn of the event loop may read before it sheds, and what each connection still gets after that. */
const READING_MS = 40;
const DATAGRAMS_PER_TURN = 4;

/**
 * Sheds datagrams when a process cannot read them as fast as they come, as a full UDP buffer would. TCP keeps them
 * all and Node reads all before it runs a timer, so each turn would take longer than the last, with nothing sent.
 */
export class Intake {
  #turn = 0;
  #readingSinceMs: number | undefined;

  /** All connections of one process share one intake. */
  limit(inner: Connection): Connection {
    const outer: Connection = { send: (bytes) => inner.send(bytes), close: (reason) => inner.close(reason) };
    let turn = -1;
    let taken = 0;
    inner.onMessage = (bytes) => {
      const late = this.#readingMs() > READING_MS;
      taken = turn === this.#turn ? taken + 1 : 1;
      turn = this.#turn;
      if (!late || taken <= DATAGRAMS_PER_TURN) outer.onMessage?.(bytes);
    };
    inner.onClose = (reason) => outer.onClose?.(reason);
    return outer;
  }

  #readingMs(): number {
    if (this.#readingSinceMs === undefined) {
      this.#readingSinceMs = performance.now();
      setImmediate(() => {
        this.#turn++;
        this.#readingSinceMs = undefined;
      });
    }
    return performance.now() - this.#readingSinceMs;
  }
}
