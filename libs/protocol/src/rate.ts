/** A token bucket on the caller's clock. */
export class RateLimit {
  private readonly perMs: number;
  private readonly burst: number;
  private tokens: number;
  private lastMs = Number.NEGATIVE_INFINITY;

  constructor(perSecond: number, burst: number) {
    this.perMs = perSecond / 1000;
    this.burst = burst;
    this.tokens = burst;
  }

  allow(nowMs: number, cost = 1): boolean {
    if (!this.has(nowMs, cost)) return false;
    this.tokens -= cost;
    return true;
  }

  has(nowMs: number, tokens: number): boolean {
    this.tokens = Math.min(this.burst, this.tokens + (nowMs - this.lastMs) * this.perMs);
    this.lastMs = nowMs;
    return this.tokens >= tokens;
  }
}
