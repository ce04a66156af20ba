import { CHECKPOINT_MS } from "@nearfield/rules";

/** A server's digests come a checkpoint apart, give or take this. */
const JITTER_MS = 80;
const MEMORY_MS = 20_000;
/** After a longer gap a server has had no avatar to list, or has been lost. */
const LONGEST_MS = 3000;

/** How long the servers' streams have lately been held up, as by a lost packet. No other proxy has a say in that. */
export class Stalls {
  private readonly heardMs = new Map<number, number>();
  private worstMs = 0;
  private worstAtMs = 0;

  handleDigest(server: number, nowMs: number): void {
    const stallMs = this.presentMs(server, nowMs);
    this.heardMs.set(server, nowMs);
    if (stallMs < this.recentMs(nowMs)) return;
    this.worstMs = stallMs;
    this.worstAtMs = nowMs;
  }

  /** What to allow for a word that goes to `server` and comes back. */
  allowanceMs(server: number | undefined, nowMs: number): number {
    return Math.min(LONGEST_MS, 2 * Math.max(this.recentMs(nowMs), this.presentMs(server, nowMs)));
  }

  private recentMs(nowMs: number): number {
    return this.worstMs * Math.max(0, 1 - (nowMs - this.worstAtMs) / MEMORY_MS);
  }

  private presentMs(server: number | undefined, nowMs: number): number {
    const heardMs = server === undefined ? undefined : this.heardMs.get(server);
    const stallMs = nowMs - (heardMs ?? nowMs) - CHECKPOINT_MS - JITTER_MS;
    return stallMs > LONGEST_MS ? 0 : Math.max(0, stallMs);
  }
}
