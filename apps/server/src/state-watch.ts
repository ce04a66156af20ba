import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "@nearfield/runtime";

/** A revocation is made by another process, and this is how soon it takes effect. */
const READ_MS = 200;

/** Reads one source of tokens or bans again and again, one reading at a time, and acts on each. */
export class StateWatch {
  readable = true;
  /** Resolves after the first reading, good or not. */
  readonly started: Promise<void>;
  #closed = false;

  constructor(read: () => Promise<void>, enforce: () => void, log: Logger) {
    const look = async (): Promise<void> => {
      try {
        await read();
        this.readable = true;
      } catch (error) {
        if (this.readable) log.error({ err: error }, "cannot read the tokens; no proxy can join or be revoked");
        this.readable = false;
      }
      enforce();
    };
    this.started = look();
    void this.started.then(async () => {
      while (!this.#closed) {
        await sleep(READ_MS, undefined, { ref: false });
        if (!this.#closed) await look();
      }
    });
  }

  close(): void {
    this.#closed = true;
  }
}
