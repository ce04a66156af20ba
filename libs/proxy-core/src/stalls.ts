import { CHECKPOINT_MS } from "@nearfield/rules";

/** A server's digests come a checkpoint apart, give or take this. */
const JITTER_MS = 80;
const MEMORY_MS = 20_000;
/** After a longer gap a server has been lost. */
const LONGEST_MS = 3000;

/** How long the servers' streams have lately been held up, as by a lost packet. No other proxy has a say in that. */
export class Stalls {
  private readonly heardMs = new Map<number, number>();
  /** By server: how long after its own tick its last digest came, on this proxy's clock. */
  private readonly lagsMs = new Map<number, number>();
  private worstMs = 0;
  private worstAtMs = 0;

  handleFrame(server: number, nowMs: number): void {
    this.heardMs.set(server, nowMs);
  }

  /** A gap between two digests says nothing by itself, since a server that lists no avatar sends none. */
  handleDigest(server: number, datedMs: number, nowMs: number): void {
    const lagMs = nowMs - datedMs;
    const stallMs = lagMs - (this.lagsMs.get(server) ?? lagMs) - JITTER_MS;
    this.lagsMs.set(server, lagMs);
    if (stallMs < this.recentMs(nowMs) || stallMs > LONGEST_MS) return;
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
