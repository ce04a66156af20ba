/** Where a core's time goes, and what it hears and says: the terms of the capacity model (Rokkatan §5.1). */
import { performance } from "node:perf_hooks";
import { cpuUsage } from "node:process";
import { type Address, roleOf } from "@nearfield/protocol";
import { z } from "zod";
import type { Connection } from "./connection.ts";

/** The match room counts as a server. A poll is all that a core does between hearing and saying. */
export const TASKS = ["fromClient", "fromProxy", "fromServer", "poll", "toClient", "toProxy", "toServer"] as const;
export type Task = (typeof TASKS)[number];

const HEARING = { client: "fromClient", proxy: "fromProxy", server: "fromServer", match: "fromServer" } as const;
const SAYING = { client: "toClient", proxy: "toProxy", server: "toServer", match: "toServer" } as const;

/** Reading the CPU clock is a system call, so only one send in this many is timed. */
const SENDS_PER_SAMPLE = 128;

const total = z.int().min(0);
/** `bytes` are without transport headers. */
const Tally = z.object({ calls: total, bytes: total, ms: total });
type Tally = z.infer<typeof Tally>;

/** Every figure only rises. The age and the CPU time are the whole process's. */
export const Work = z.object({ ageMs: total, cpuMs: total, tasks: z.record(z.enum(TASKS), Tally) });
export type Work = z.infer<typeof Work>;

function msOf({ user, system }: NodeJS.CpuUsage): number {
  return (user + system) / 1000;
}

function threadCpuMs(): number {
  // Linux brings a thread's account up to date at each of its ticks, and when it is asked for the process's.
  cpuUsage();
  return msOf(process.threadCpuUsage());
}

export class WorkMeter {
  readonly #tasks = this.#each(() => ({ calls: 0, bytes: 0, ms: 0 }));
  readonly #cpuMs: () => number;

  constructor(cpuMs = threadCpuMs) {
    this.#cpuMs = cpuMs;
  }

  get reading(): Work {
    const tasks = this.#each((task) => ({ ...this.#tasks[task], ms: Math.round(this.#tasks[task].ms) }));
    return { ageMs: Math.round(performance.now()), cpuMs: Math.round(msOf(cpuUsage())), tasks };
  }

  heard(from: Address, bytes: number, ms: number): void {
    this.#count(HEARING[roleOf(from)], bytes).ms += ms;
  }

  polled(ms: number): void {
    this.#count("poll", 0).ms += ms;
  }

  /** A send wakes its receiver, which on one machine may take the core over. So sends are timed in CPU time. */
  send(to: Address, connection: Connection, bytes: Uint8Array): void {
    const tally = this.#count(SAYING[roleOf(to)], bytes.length);
    const sinceMs = tally.calls % SENDS_PER_SAMPLE === 0 ? this.#cpuMs() : undefined;
    connection.send(bytes);
    if (sinceMs !== undefined) tally.ms += SENDS_PER_SAMPLE * (this.#cpuMs() - sinceMs);
  }

  #count(task: Task, bytes: number): Tally {
    const tally = this.#tasks[task];
    tally.calls++;
    tally.bytes += bytes;
    return tally;
  }

  #each(tallyOf: (task: Task) => Tally): Work["tasks"] {
    return Object.fromEntries(TASKS.map((task) => [task, tallyOf(task)])) as Work["tasks"];
  }
}
