/** Where a core's time goes, and what it hears and says: the terms of the capacity model (Rokkatan §5.1). */
import { performance } from "node:perf_hooks";
import { type Address, roleOf } from "@nearfield/protocol";
import { z } from "zod";

/** The match room counts as a server. A poll is all that a core does between hearing and saying. */
export const TASKS = ["fromClient", "fromProxy", "fromServer", "poll", "toClient", "toProxy", "toServer"] as const;
export type Task = (typeof TASKS)[number];

const HEARING = { client: "fromClient", proxy: "fromProxy", server: "fromServer", match: "fromServer" } as const;
const SAYING = { client: "toClient", proxy: "toProxy", server: "toServer", match: "toServer" } as const;

const total = z.int().min(0);
/** `bytes` are without transport headers, and `ms` are by the clock. */
const Tally = z.object({ calls: total, bytes: total, ms: total });
type Tally = z.infer<typeof Tally>;

/** Every figure only rises. The first three are the whole process's: its age, CPU time and event loop's time at work. */
export const Work = z.object({ ageMs: total, cpuMs: total, activeMs: total, tasks: z.record(z.enum(TASKS), Tally) });
export type Work = z.infer<typeof Work>;

/** It reads the clock once for each call, which takes a few hundredths of a µs. */
export class WorkMeter {
  readonly #tasks = this.#each(() => ({ calls: 0, bytes: 0, ms: 0 }));

  get reading(): Work {
    const { user, system } = process.cpuUsage();
    return {
      ageMs: Math.round(performance.now()),
      cpuMs: Math.round((user + system) / 1000),
      activeMs: Math.round(performance.eventLoopUtilization().active),
      tasks: this.#each((task) => ({ ...this.#tasks[task], ms: Math.round(this.#tasks[task].ms) })),
    };
  }

  /** All the time spent in the core and in sending what it says. */
  get busyMs(): number {
    return TASKS.reduce((sum, task) => sum + this.#tasks[task].ms, 0);
  }

  heard(from: Address, bytes: number, sinceMs: number): number {
    return this.#count(HEARING[roleOf(from)], bytes, sinceMs);
  }

  polled(sinceMs: number): number {
    return this.#count("poll", 0, sinceMs);
  }

  said(to: Address, bytes: number, sinceMs: number): number {
    return this.#count(SAYING[roleOf(to)], bytes, sinceMs);
  }

  /** Returns the time, at which the next task begins. */
  #count(task: Task, bytes: number, sinceMs: number): number {
    const nowMs = performance.now();
    const tally = this.#tasks[task];
    tally.calls++;
    tally.bytes += bytes;
    tally.ms += nowMs - sinceMs;
    return nowMs;
  }

  #each(tallyOf: (task: Task) => Tally): Work["tasks"] {
    return Object.fromEntries(TASKS.map((task) => [task, tallyOf(task)])) as Work["tasks"];
  }
}
