import { setTimeout as sleep } from "node:timers/promises";
import type { Changes, Saved } from "@nearfield/protocol";
import type { Assignment, Claim, FencingToken, Registry, Verdict } from "./registry.ts";

const RETRY_MS = 100;

/** Stores a room's journal, for as long as one assignment lasts. It mirrors the entries, to mend a Redis that has lost some. */
export class FencedLog {
  readonly fencing: FencingToken;
  readonly #registry: Registry;
  readonly #onFenced: () => void;
  readonly #mirror: Map<string, Uint8Array>;
  #batch: number;
  #storedBatch: number;
  #madeMs: number;
  #pending: { readonly changes: Changes; readonly onStored: () => void } | undefined;
  #behind = false;
  #writing: Promise<void> | undefined;
  #closed = false;

  constructor(registry: Registry, { saved, batch, ...fencing }: Claim, onFenced: () => void) {
    this.fencing = fencing;
    this.#registry = registry;
    this.#onFenced = onFenced;
    this.#mirror = new Map(saved.entries);
    this.#batch = this.#storedBatch = batch;
    this.#madeMs = performance.now() - saved.ageMs;
  }

  get saved(): Saved {
    return { entries: this.#mirror, ageMs: performance.now() - this.#madeMs };
  }

  /** One batch at a time. It is tried for as long as Redis is away, and `onStored` never follows a refusal. */
  append(changes: Changes, onStored: () => void): void {
    for (const [key, bytes] of changes) {
      if (bytes) this.#mirror.set(key, bytes);
      else this.#mirror.delete(key);
    }
    this.#batch++;
    this.#madeMs = performance.now();
    this.#pending = { changes, onStored };
    this.#write();
  }

  /** Call it before asking Redis for the assignment, and what it returns with the answer. */
  audit(): (assignment: Assignment | undefined) => void {
    const storedBatch = this.#storedBatch;
    return (assignment) => {
      if (assignment && assignment.fence > this.fencing.fence) this.#onFenced();
      else if (assignment?.fence !== this.fencing.fence || assignment.batch < storedBatch) {
        this.#behind = true;
        this.#write();
      }
    };
  }

  /** Resolves when the write under way has ended, however it did. */
  async close(): Promise<void> {
    this.#closed = true;
    await this.#writing;
  }

  #write(): void {
    if (!this.#closed) this.#writing ??= this.#writeAll();
  }

  async #writeAll(): Promise<void> {
    while (!this.#closed && (this.#pending || this.#behind)) {
      const pending = this.#pending;
      const number = this.#batch;
      const whole = this.#behind || !pending;
      const changes = whole ? this.#mirror : pending.changes;
      const verdict = await this.#registry
        .write(this.fencing, { number, whole, changes, ageMs: this.saved.ageMs })
        .catch((): Verdict => "later");
      if (this.#closed) break;
      if (verdict === "later") await sleep(RETRY_MS);
      else if (verdict === "behind") this.#behind = true;
      else if (verdict === "fenced") {
        this.#closed = true;
        this.#onFenced();
      } else {
        this.#storedBatch = number;
        if (whole) this.#behind = false;
        if (pending) this.#pending = undefined;
        pending?.onStored();
      }
    }
    this.#writing = undefined;
  }
}
