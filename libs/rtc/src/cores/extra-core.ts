import { SAMPLE_MS } from "./busy-meter.ts";
import type { WorkerSetup } from "./notes.ts";
import { Thread } from "./thread.ts";

/** How long a core is left alone after its port failed, and how long its worker outlives its last channel. */
const REST_MS = 60_000;
/** So many peers in a row that came by the first port instead mean that this one is closed to them. */
const MAX_MISSES = 4;

/** One core beyond the first: its port, and the worker that serves it while there is need. */
export class ExtraCore {
  readonly #setup: Omit<WorkerSetup, "backlogs">;
  readonly #warn: (problem: string) => void;
  #thread: Thread | undefined;
  #problem: string | undefined;
  #restsUntilMs = 0;
  #misses = 0;
  #emptyMs = 0;

  constructor(setup: Omit<WorkerSetup, "backlogs">, warn: (problem: string) => void) {
    this.#setup = setup;
    this.#warn = warn;
  }

  get thread(): Thread | undefined {
    return this.#thread;
  }

  /** Why it is being left alone, if it is. */
  get problem(): string | undefined {
    return performance.now() < this.#restsUntilMs ? this.#problem : undefined;
  }

  /** Its worker, which is new if it had none. */
  start(): Thread {
    if (this.#thread) return this.#thread;
    const thread = new Thread(this.#setup);
    const listened = thread.started.then(() => thread.port !== undefined);
    this.#thread = thread;
    this.#emptyMs = 0;
    void thread.ended.then(async (cause) => {
      this.#thread = undefined;
      if (!cause) return;
      if (await listened) this.#warn(`A worker stopped and its players were dropped: ${cause.message}`);
      else this.#rest(cause.message);
    });
    return thread;
  }

  countArrival(byWorker: boolean): void {
    this.#misses = byWorker ? 0 : this.#misses + 1;
    if (this.#misses < MAX_MISSES || this.problem !== undefined) return;
    this.#rest(`Players do not reach UDP port ${this.#thread?.port ?? this.#setup.options.port}`);
  }

  sample(): void {
    this.#thread?.busy.sample();
    this.#emptyMs = this.#thread?.channels === 0 ? this.#emptyMs + SAMPLE_MS : 0;
    if (this.#emptyMs === REST_MS) void this.#thread?.stop();
  }

  #rest(problem: string): void {
    this.#problem = problem;
    this.#restsUntilMs = performance.now() + REST_MS;
    this.#warn(`${problem}, so one core goes unused`);
  }
}
