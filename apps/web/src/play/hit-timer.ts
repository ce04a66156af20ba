/** More than can be unanswered at once. */
const REMEMBERED = 8;

/** How long this player's attacks take to show as hits, a projectile's flight included. Times are match times. */
export class HitTimer {
  /** Of the last hit. */
  delayMs: number | undefined;
  readonly #tickMs: number;
  #attacksMs: number[] = [];

  constructor(tickMs: number) {
    this.#tickMs = tickMs;
  }

  attacked(matchMs: number): void {
    this.#attacksMs = [...this.#attacksMs, matchMs].slice(-REMEMBERED);
  }

  /** An attack's id is the tick that followed its input. */
  hit(id: number, matchMs: number): void {
    const attackMs = this.#attacksMs.find((atMs) => Math.abs(atMs / this.#tickMs - id) < 2);
    if (attackMs !== undefined) this.delayMs = Math.max(0, matchMs - attackMs);
  }
}
