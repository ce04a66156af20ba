/**
 * Lets newcomers in as fast as this proxy and the world's servers have the CPU for them. One who finds no vacancy
 * waits a moment, so that a pause or a burst of joins refuses nobody. A player whom the match knows waits only for
 * the world to say so.
 */

import type { WorldLoad } from "@nearfield/control";
import { AdmissionLimit, type Logger, OverloadLog } from "@nearfield/runtime";

/** In the worst crowd these take a fifth of a small core. */
const UNMEASURED_PLAYERS = 64;
/** Within the three seconds for which a client bears a silent socket. */
const LONGEST_WAIT_MS = 2250;
const MAX_NEWCOMERS = 128;
/** With those of whom the world has not spoken yet. */
const MAX_WAITING = 2048;
const UNHEARD: WorldLoad = { vacancies: Number.POSITIVE_INFINITY, overloaded: false };

export type LoadRefusal = "overloaded" | "world_overloaded" | "join_queue";

interface Waiter {
  readonly key: string;
  readonly sinceMs: number;
  readonly settle: (refusal: LoadRefusal | undefined) => void;
}

export class JoinQueue {
  readonly limit = new AdmissionLimit(UNMEASURED_PLAYERS);
  readonly #askWorld: (key: string) => void;
  readonly #log: OverloadLog;
  /** In order of arrival. */
  readonly #waiting = new Set<Waiter>();
  /** Those of them that the world does not know. */
  readonly #newcomers = new Set<Waiter>();
  #world = UNHEARD;
  /** Until the next sample. */
  #vacancies = this.limit.vacancies(0);

  /** `askWorld` asks whether a key is in the match. The answer, if one comes, is for `hearOf`. */
  constructor(askWorld: (key: string) => void, log: Logger) {
    this.#askWorld = askWorld;
    this.#log = new OverloadLog(log);
  }

  get length(): number {
    return this.#waiting.size;
  }

  /** Calls `settle` once, at once if there is a vacancy. Returns the function that leaves the queue unanswered. */
  enter(key: string, nowMs: number, settle: Waiter["settle"]): () => void {
    const waiter = { key, sinceMs: nowMs, settle };
    if (this.#vacancies > 0) this.#settle(waiter, undefined);
    else if (this.#waiting.size >= MAX_WAITING) this.#settle(waiter, "join_queue");
    else {
      this.#waiting.add(waiter);
      this.#askWorld(key);
    }
    return () => this.#forget(waiter);
  }

  hearOf(key: string, inMatch: boolean): void {
    for (const waiter of this.#waiting) {
      if (waiter.key !== key || this.#newcomers.has(waiter)) continue;
      if (inMatch) this.#settle(waiter, undefined);
      else if (this.#overload || this.#newcomers.size >= MAX_NEWCOMERS) this.#refuse(waiter);
      else this.#newcomers.add(waiter);
    }
  }

  /** Nothing while the world is away. */
  hearLoad(load: WorldLoad | undefined): void {
    this.#world = load ?? UNHEARD;
    this.#vacancies = Math.min(this.#vacancies, this.#world.vacancies);
  }

  /** Call it every `ADMISSION_SAMPLE_MS`. */
  sample(busy: number, connections: number, handshakes: number, nowMs: number): void {
    this.limit.sample(busy, connections);
    this.#vacancies = Math.min(this.limit.vacancies(connections + handshakes), this.#world.vacancies);
    for (const waiter of this.#waiting) {
      const hopeless = this.#overload && this.#newcomers.has(waiter);
      if (this.#vacancies > 0) this.#settle(waiter, undefined);
      else if (hopeless || nowMs - waiter.sinceMs >= LONGEST_WAIT_MS) this.#refuse(waiter);
    }
    this.#log.follow(this.limit, connections, nowMs);
  }

  /** Ends every wait, for a proxy that takes no more players and will turn them away itself. */
  flush(): void {
    for (const waiter of this.#waiting) this.#settle(waiter, undefined);
  }

  get #overload(): LoadRefusal | undefined {
    if (this.limit.overloaded) return "overloaded";
    return this.#world.overloaded ? "world_overloaded" : undefined;
  }

  #refuse(waiter: Waiter): void {
    this.#settle(waiter, this.#overload ?? "join_queue");
  }

  #settle(waiter: Waiter, refusal: LoadRefusal | undefined): void {
    this.#forget(waiter);
    if (refusal) this.#log.count(refusal);
    else this.#vacancies--;
    waiter.settle(refusal);
  }

  #forget(waiter: Waiter): void {
    this.#waiting.delete(waiter);
    this.#newcomers.delete(waiter);
  }
}
