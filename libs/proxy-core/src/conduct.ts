import type { Game, Offence } from "@nearfield/rules";

/** A busy page makes up for this many missed ticks, so its stamps can be this far out of order. */
const CATCH_UP_TICKS = 6;
/** One fault that repeats for a moment is one strike. */
const STRIKE_GAP_MS = 500;

/**
 * What one client has said and been told, for catching it in a contradiction. Cheating is blocked whether or not it
 * can be proved; a strike needs proof, so that no delay or loss can earn one.
 */
export class Conduct {
  /** Counts the times that the proxy has overruled the client on where its avatar is. */
  revision = 0;
  /** Once its client may have walked through walls by the rules, a position proves nothing. */
  wallsIgnored = false;
  private heardRevision = 0;
  private revisedTick = 0;
  private lastSeq = 0;
  private latestTick = 0;
  private readyTick = 0;
  private struckMs = Number.NEGATIVE_INFINITY;
  private readonly leases = new Map<number, number>();
  private readonly game: Game;
  /** What is stamped up to here may have been done on an earlier connection. */
  private readonly attachedTick: number;
  private readonly report: (offence: Offence) => void;

  constructor(game: Game, attachedTick: number, report: (offence: Offence) => void) {
    this.game = game;
    this.attachedTick = attachedTick;
    this.report = report;
  }

  revise(tick: number): number {
    this.revisedTick = tick;
    return ++this.revision;
  }

  handleHeard(revision: number): void {
    this.heardRevision = revision;
  }

  /** Whether the client, by its own word, holds the same track as the proxy at `tick`. */
  agreesAt(tick: number): boolean {
    return this.heardRevision === this.revision && tick > this.revisedTick && !this.wallsIgnored;
  }

  noteLease(item: number, untilTick: number): void {
    for (const [other, until] of this.leases) if (until < this.latestTick - CATCH_UP_TICKS) this.leases.delete(other);
    this.leases.set(item, untilTick);
  }

  /** Returns whether this proxy passed on a lease for that tick. */
  checkLease(item: number, tick: number, nowMs: number): boolean {
    const lent = tick <= (this.leases.get(item) ?? 0);
    if (!lent && tick > this.attachedTick) this.strike("lease", nowMs);
    return lent;
  }

  /** A client's events arrive in the order it made them, and its clock never runs backward. */
  checkStamp(tick: number, nowMs: number): void {
    if (tick > this.attachedTick && tick < this.latestTick - CATCH_UP_TICKS) this.strike("date", nowMs);
    this.latestTick = Math.max(this.latestTick, tick);
  }

  checkSeq(seq: number, nowMs: number): void {
    if (seq <= this.lastSeq) this.strike("replay", nowMs);
    this.lastSeq = Math.max(this.lastSeq, seq);
  }

  /** Returns whether the attack keeps its cooldown by the client's own stamps. */
  checkCooldown(tick: number, cooldownMs: number, nowMs: number): boolean {
    if (tick < this.readyTick) {
      this.strike("rate", nowMs);
      return false;
    }
    this.readyTick = tick + this.game.ticks(cooldownMs);
    return true;
  }

  strike(offence: Offence, nowMs: number): void {
    if (nowMs - this.struckMs < STRIKE_GAP_MS) return;
    this.struckMs = nowMs;
    this.report(offence);
  }
}
