import { Reader, WireError } from "./bytes.ts";
import { type Codec, encode } from "./codec.ts";
import type { Changes, Saved } from "./core.ts";
import type { Outbox } from "./outbox.ts";

/** A store that has not answered by now is taken to be away. */
const STALLED_MS = 250;
/** Before the key of an entry's second copy. */
const SPARE = "+";

/** The entries of one kind, each under its own name. */
export interface JournalTable<Value> {
  /** What an earlier holder of the room left. */
  saved(): [name: string, value: Value][];
  /** `read` is asked when the next batch is made, and gives nothing for an entry that is to go. */
  note(name: string | number, read: () => Value | undefined): void;
}

function isReadable(codec: Codec<unknown>, bytes: Uint8Array): boolean {
  const reader = new Reader(bytes);
  try {
    codec.read(reader);
    return reader.done;
  } catch (error) {
    if (error instanceof WireError) return false;
    throw error;
  }
}

/**
 * What a room must not forget. All that changes between two polls goes into one batch, so a successor finds a state
 * that the room really was in. Without a store it notes nothing, and nothing waits.
 *
 * Each entry is stored twice, and a successor mends a copy that it cannot read from the other.
 */
export class Journal {
  readonly kept: boolean;
  /** The store is away. A room then starts nothing that others would have to wait for. */
  stalled = false;
  /** The saved entries that had a copy which could not be read, by key. */
  readonly damage = new Map<string, "mended" | "dropped">();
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

  /**
   * An entry with no readable copy is dropped. If the room cannot carry on without it, it is `vital`, and `saved`
   * throws.
   */
  table<Value>(kind: string, codec: Codec<Value>, { vital = false } = {}): JournalTable<Value> {
    const prefix = `${kind}/`;
    return {
      saved: () =>
        [...(this.saved?.keys() ?? [])]
          .filter((key) => key.startsWith(prefix))
          .flatMap((key) =>
            this.recover(key, codec, vital).map((value): [string, Value] => [key.slice(prefix.length), value]),
          ),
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
    else outbox.store(this.changes());
    this.changed.clear();
  }

  private changes(): Changes {
    const changes = new Map<string, Uint8Array | undefined>();
    for (const [key, read] of this.changed) {
      const bytes = read();
      changes.set(key, bytes).set(SPARE + key, bytes);
    }
    return changes;
  }

  /** The entry's value, or nothing. */
  private recover<Value>(key: string, codec: Codec<Value>, vital: boolean): Value[] {
    const copies = [key, SPARE + key].flatMap((name) => this.saved?.get(name) ?? []);
    const sound = copies.filter((bytes) => isReadable(codec, bytes));
    const [bytes] = sound;
    if (!bytes && vital) throw new WireError(`neither copy of the journal's entry "${key}" can be read`);
    if (sound.length < copies.length) {
      this.damage.set(key, bytes ? "mended" : "dropped");
      if (!this.changed.has(key)) this.changed.set(key, () => bytes);
    }
    return bytes ? [codec.read(new Reader(bytes))] : [];
  }
}
