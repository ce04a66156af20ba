import {
  bool,
  decodeAll,
  encode,
  type Journal,
  type JournalTable,
  KEY_LIMIT,
  list,
  oneOf,
  struct,
  text,
  type ValueOf,
} from "@nearfield/protocol";
import { OFFENCES, STRIKES_TO_REMOVE } from "@nearfield/rules";

const KEPT_LIMIT = 10_000;

export const conduct = { key: text(KEY_LIMIT), strikes: list(oneOf(OFFENCES), STRIKES_TO_REMOVE), muted: bool };
const repute = struct({ ...conduct, expelled: bool });
const reputes = list(repute, Number.MAX_SAFE_INTEGER);

export type Repute = ValueOf<typeof repute>;

function isClean({ strikes, muted, expelled }: Repute): boolean {
  return strikes.length === 0 && !muted && !expelled;
}

/** What is held against players who have left, so that leaving and joining again sheds nothing. */
export class Reputation {
  /** Oldest first. */
  private readonly byKey: Map<string, Repute>;
  private readonly table: JournalTable<Repute>;

  /** `carried` is from `pack`, at the end of the match before. */
  constructor(journal: Journal, carried: Uint8Array | undefined) {
    this.table = journal.table("repute", repute);
    this.byKey = new Map(this.table.saved());
    for (const entry of carried ? decodeAll(reputes, carried).flat() : []) this.keep(entry);
  }

  of(key: string): Repute | undefined {
    return this.byKey.get(key);
  }

  keep(entry: Repute): void {
    this.forget(entry.key);
    if (isClean(entry)) return;
    this.byKey.set(entry.key, entry);
    this.note(entry.key);
    if (this.byKey.size > KEPT_LIMIT) this.forget(this.byKey.keys().next().value as string);
  }

  pack(present: readonly Repute[]): Uint8Array {
    return encode(reputes, [...this.byKey.values(), ...present]);
  }

  private forget(key: string): void {
    if (this.byKey.delete(key)) this.note(key);
  }

  private note(key: string): void {
    this.table.note(key, () => this.byKey.get(key));
  }
}
