import { ClockFollower } from "./clock.ts";
import { encode } from "./codec.ts";
import { MATCH } from "./core.ts";
import { type Case, type FromMatch, toMatch } from "./messages.ts";
import type { Outbox } from "./outbox.ts";

const EAGER_PINGS = 6;
const EAGER_GAP_MS = 100;
const GAP_MS = 1000;
/** The first reading sets the clock, and can be off by half its round trip, so a stalled one is passed over. */
const STALLED_MS = 700;
const PATIENT_PINGS = 12;

/** The match clock at a proxy or a server, which ask the match room for it. */
export class MatchClock extends ClockFollower {
  /** The latest, to the match room. */
  roundTripMs = 0;
  private pings = 0;
  private originMs: number | undefined;
  private nextPingMs = Number.NEGATIVE_INFINITY;

  ping(outbox: Outbox, nowMs: number): void {
    if (nowMs < this.nextPingMs) return;
    this.originMs ??= nowMs;
    this.nextPingMs = nowMs + (++this.pings < EAGER_PINGS ? EAGER_GAP_MS : GAP_MS);
    outbox.send(MATCH, encode(toMatch, { type: "ping", sentMs: Math.round(nowMs - this.originMs) }));
  }

  handlePong({ sentMs, matchMs }: Case<FromMatch, "pong">, nowMs: number): void {
    const roundTripMs = Math.max(0, nowMs - (this.originMs ?? nowMs) - sentMs);
    this.roundTripMs = roundTripMs;
    if (this.synced || roundTripMs <= STALLED_MS || this.pings > PATIENT_PINGS)
      this.observe(matchMs, roundTripMs, nowMs);
  }
}
