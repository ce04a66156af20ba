import { Reader } from "./bytes.ts";
import { type Codec, encode } from "./codec.ts";
import type { Saved } from "./core.ts";
import type { Outbox } from "./outbox.ts";

/** A store that has not answered by now is taken to be away. */
const STALLED_MS = 250;

/** The entries of one kind, each under its own name. */
export interface Shelf<Value> {
  /** What an earlier holder of the room left. */
  saved(): [name: string, value: Value][];
  /** `read` is asked when the next batch is made, and gives nothing for an entry that is to go. */
  note(name: string | number, read: () => Value | undefined): void;
}

/**
 * What a room must not forget. All that changes between two polls goes into one batch, so a successor finds a state
 * that the room really was in. Without a store it notes nothing, and nothing waits.
 */
export class Journal {
  readonly kept: boolean;
  /** The store is away. A room then starts nothing that others would have to wait for. */
  stalled = false;
  private saved: Saved["entries"] | undefined;
  private readonly changed = new Map<string, () => Uint8Array | undefined>();
  private waiting: (() => void)[] = [];
  private batch: { readonly sinceMs: number; readonly actions: (() => void)[] } | undefined;

  constructor(saved: Saved | undefined) {
    this.kept = saved !== undefined;
    this.saved = saved?.entries;
  }

  /** Whether there is anything for a next batch. */
  get pending(): boolean {
    return this.changed.size > 0;
  }

  /** How many actions wait for the store. */
  get backlog(): number {
    return this.waiting.length + (this.batch?.actions.length ?? 0);
  }

  shelf<Value>(kind: string, codec: Codec<Value>): Shelf<Value> {
    const prefix = `${kind}/`;
    return {
      saved: () =>
        [...(this.saved ?? [])]
          .filter(([key]) => key.startsWith(prefix))
          .map(([key, bytes]) => [key.slice(prefix.length), codec.read(new Reader(bytes))]),
      note: (name, read) => {
        if (!this.kept) return;
        this.changed.set(prefix + name, () => {
          const value = read();
          return value === undefined ? undefined : encode(codec, value);
        });
      },
    };
  }

  /** Runs `action` once all that has changed by the next poll is stored. Actions keep their order. */
  afterStoring(action: () => void): void {
    if (this.kept) this.waiting.push(action);
    else action();
  }

  handleStored(): void {
    const { batch } = this;
    this.batch = undefined;
    for (const action of batch?.actions ?? []) action();
  }

  /** Call it at the end of every poll. Shelves give what was saved only before the first. */
  flush(outbox: Outbox, nowMs: number): void {
    this.saved = undefined;
    this.stalled = this.batch !== undefined && nowMs - this.batch.sinceMs > STALLED_MS;
    if (this.batch || this.changed.size + this.waiting.length === 0) return;
    this.batch = { sinceMs: nowMs, actions: this.waiting };
    this.waiting = [];
    if (this.changed.size === 0) this.handleStored();
    else outbox.store(new Map([...this.changed].map(([key, read]) => [key, read()])));
    this.changed.clear();
  }
}
