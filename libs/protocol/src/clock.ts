import { Drift, type Reading } from "./drift.ts";

const WINDOW = 12;
/** A follower runs at most this much faster or slower than the local clock while it catches up. */
const SLEW = 0.1;
/** Being this far behind means that the local clock stood still, as it does while a laptop sleeps. */
const ASLEEP_MS = 1000;

/** Follows the match clock, in its time and in its rate. Once it has a first reading it never runs backward. */
export class ClockFollower {
  private readonly readings: Reading[] = [];
  private readonly roundTripsMs: number[] = [];
  private drift = new Drift();
  private offsetMs = 0;
  private targetMs = 0;
  private sinceMs = 0;

  get synced(): boolean {
    return this.readings.length > 0;
  }

  /** `matchMs` was sent over a link whose latest round trip was `roundTripMs`, and arrived at `nowMs`. */
  observe(matchMs: number, roundTripMs: number, nowMs: number): void {
    const first = !this.synced;
    const reading = { atMs: nowMs, leadMs: matchMs - nowMs };
    this.offsetMs = this.matchMs(nowMs) - nowMs;
    this.sinceMs = nowMs;
    const woken = reading.leadMs - this.offsetMs > ASLEEP_MS;
    if (woken) this.drift = new Drift();
    this.drift.observe(reading);
    if (this.readings.push(reading) > WINDOW) this.readings.shift();
    if (this.roundTripsMs.push(roundTripMs) > WINDOW) this.roundTripsMs.shift();
    // Queues only ever add delay, so the quickest samples are the truest. Being ahead does more harm than being
    // behind, so the drift only ever lowers an old one.
    const fall = Math.min(0, this.drift.share);
    const leadsMs = this.readings.map(({ atMs, leadMs }) => leadMs + (nowMs - atMs) * fall);
    this.targetMs = Math.max(...leadsMs) + Math.min(...this.roundTripsMs) / 2;
    if (first || this.targetMs - this.offsetMs > ASLEEP_MS) this.offsetMs = this.targetMs;
  }

  matchMs(nowMs: number): number {
    const elapsedMs = Math.max(0, nowMs - this.sinceMs);
    const mostMs = elapsedMs * SLEW;
    const dueMs = this.targetMs + elapsedMs * this.drift.share - this.offsetMs;
    return nowMs + this.offsetMs + Math.min(mostMs, Math.max(-mostMs, dueMs));
  }
}
