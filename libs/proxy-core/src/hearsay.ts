import type { MotionRecord } from "@nearfield/rules";

const RECORD_LIMIT = 64;
const AVATAR_LIMIT = 4096;

/** Records from a proxy that is not known to be their avatar's home. They count once a server says that it is. */
export class Hearsay {
  private readonly byPeer = new Map<number, Map<number, { readonly records: MotionRecord[]; untilMs: number }>>();

  keep(peer: number, avatar: number, record: MotionRecord, untilMs: number): void {
    const kept = this.byPeer.get(peer) ?? new Map();
    this.byPeer.set(peer, kept);
    if (!kept.has(avatar) && kept.size >= AVATAR_LIMIT) return;
    const records: MotionRecord[] = kept.get(avatar)?.records ?? [];
    if (records.push(record) > RECORD_LIMIT) records.shift();
    kept.set(avatar, { records, untilMs });
  }

  take(peer: number, avatar: number): readonly MotionRecord[] {
    const records = this.byPeer.get(peer)?.get(avatar)?.records ?? [];
    this.byPeer.get(peer)?.delete(avatar);
    return records;
  }

  expire(nowMs: number): void {
    for (const kept of this.byPeer.values()) {
      for (const [avatar, { untilMs }] of kept) if (nowMs > untilMs) kept.delete(avatar);
    }
  }
}
