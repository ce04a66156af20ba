const WINDOW = 12;
/** A follower runs at most this much faster or slower than its source while it catches up. */
const SLEW = 0.1;
/** Being this far behind means that the local clock stood still, as it does while a laptop sleeps. */
const ASLEEP_MS = 1000;

/** Follows the match clock. Once it has a first reading it never runs backward. */
export class ClockFollower {
  private readonly leadsMs: number[] = [];
  private readonly roundTripsMs: number[] = [];
  private offsetMs = 0;
  private targetMs = 0;
  private sinceMs = 0;

  get synced(): boolean {
    return this.leadsMs.length > 0;
  }

  /** `matchMs` was sent over a link whose latest round trip was `roundTripMs`, and arrived at `nowMs`. */
  observe(matchMs: number, roundTripMs: number, nowMs: number): void {
    const first = !this.synced;
    this.offsetMs = this.matchMs(nowMs) - nowMs;
    this.sinceMs = nowMs;
    if (this.leadsMs.push(matchMs - nowMs) > WINDOW) this.leadsMs.shift();
    if (this.roundTripsMs.push(roundTripMs) > WINDOW) this.roundTripsMs.shift();
    // Queues only ever add delay, so the quickest samples are the truest.
    this.targetMs = Math.max(...this.leadsMs) + Math.min(...this.roundTripsMs) / 2;
    if (first || this.targetMs - this.offsetMs > ASLEEP_MS) this.offsetMs = this.targetMs;
  }

  matchMs(nowMs: number): number {
    const mostMs = Math.max(0, nowMs - this.sinceMs) * SLEW;
    return nowMs + this.offsetMs + Math.min(mostMs, Math.max(-mostMs, this.targetMs - this.offsetMs));
  }
}
