export const BEAT_MS = 200;
/** For how long a heartbeat must be seen to stand still before its server is given up. */
export const PATIENCE_MS = 1300;
/** After an outage, the time that the others get to connect again and put back what Redis has lost. */
const GRACE_MS = 1500;

/**
 * Watches counters stand still. Only time in which this server was itself reading Redis counts, so neither an outage
 * nor a pause of its own makes anyone look dead, and no two clocks are compared.
 */
export class FailureDetector {
  #watched = new Map<string, { readonly count: number; readonly stillMs: number; readonly moved: boolean }>();
  #lastMs: number | undefined;
  #graceMs = 0;

  /** False while what Redis says may be incomplete. */
  get steady(): boolean {
    return this.#graceMs <= 0;
  }

  interrupt(): void {
    this.#watched.clear();
    this.#lastMs = undefined;
    this.#graceMs = GRACE_MS;
  }

  observe(counts: ReadonlyMap<string, number>, nowMs: number): void {
    const stepMs = Math.min(nowMs - (this.#lastMs ?? nowMs), 2 * BEAT_MS);
    const last = this.#watched;
    this.#lastMs = nowMs;
    this.#graceMs -= stepMs;
    this.#watched = new Map();
    for (const [name, count] of counts) {
      const old = last.get(name);
      if (old?.count !== count) this.#watched.set(name, { count, stillMs: 0, moved: old !== undefined });
      else this.#watched.set(name, { ...old, stillMs: this.steady ? old.stillMs + stepMs : 0 });
    }
  }

  /** Seen to move, and lately. */
  isAlive(name: string): boolean {
    const watched = this.#watched.get(name);
    return watched?.moved === true && watched.stillMs <= 2 * BEAT_MS;
  }

  isGone(name: string): boolean {
    return (this.#watched.get(name)?.stillMs ?? 0) >= PATIENCE_MS;
  }
}
